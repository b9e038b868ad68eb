#include "mcou/evolution/brood.h"

#include "mcou/evolution/extent.h"

/* What is learned: two fading sums for each variation, and then each refiner's memory. */
enum { TRIES = 0, GAINS = PX_VARIATIONS, MEMORIES = 2 * PX_VARIATIONS };

/* A refiner's work grows with the square of the variables, and so does its time to learn. */
enum { MOST_REFINED_VARIABLES = 250, FEWEST_PAIRS = 2, MOST_PAIRS = 100 };

/* The refiners' share of the candidates, with one criterion and with more. */
static const double SHARE_OF_ONE = 0.6, SHARE_OF_SEVERAL = 0.24;
static const double FADING = 0.85; /* in a generation */

static size_t count_refiners(size_t variables, size_t criteria)
{
    return variables <= MOST_REFINED_VARIABLES && criteria <= PX_MOST_REFINERS ? criteria : 0;
}

/* For each refiner; 0 if too few would be left for breeding. */
static size_t count_samples(size_t offspring, size_t refiners)
{
    if (refiners == 0 || refiners * 2 * FEWEST_PAIRS > offspring / 2)
        return 0;
    const double share = refiners == 1 ? SHARE_OF_ONE : SHARE_OF_SEVERAL / (double)refiners;
    return 2 * (size_t)px_clamp(share * (double)offspring / 2, FEWEST_PAIRS, MOST_PAIRS);
}

static bool recall(px_brood *b, const px_matrix *learned, size_t size, px_error *error)
{
    if (!px_matrix_resize(&b->learned, size, 1, error))
        return false;
    bool suits = learned->rows == size && learned->columns == 1;
    for (size_t i = 0; i < size && suits; i++)
        suits = isfinite(learned->values[i]);
    for (size_t i = 0; i < size; i++)
        b->learned.values[i] = suits ? learned->values[i] : 0;
    return true;
}

static void award_bonuses(const px_brood *b, size_t criteria, double *bonuses)
{
    const double *learned = b->learned.values;
    double sum = 0;
    for (size_t i = 0; i < PX_VARIATIONS; i++) {
        bonuses[i] = (learned[GAINS + i] + 1e-12) / (learned[TRIES + i] + 1);
        sum += bonuses[i];
    }
    for (size_t i = 0; i < PX_VARIATIONS; i++)
        bonuses[i] /= sum;
    /* A lone refiner draws all parents into its basin, and only jumps lead out of that. */
    bonuses[PX_JUMP_VARIABLE] += criteria == 1 && b->refiner_count == 1 ? 1.5 : 0;
}

bool px_brood_make(px_brood *b, const px_factors *variables, const px_parents *parents,
                   const px_matrix *learned, size_t count, uint64_t seed, px_error *error)
{
    const size_t criteria = px_criterion_count(parents->scores);
    const size_t refiners = count_refiners(variables->count, criteria);
    const size_t samples = count_samples(count, refiners);
    const size_t memory = px_refiner_size(variables->count);
    b->origins = PX_NEW(&b->arena, px_origin, count);
    if (!px_arena_check(&b->arena, error) ||
        !recall(b, learned, MEMORIES + refiners * memory, error))
        return false;
    for (size_t i = 0; i < refiners && samples > 0; i++) {
        px_refiner refiner = {variables, i, .memory = b->learned.values + MEMORIES + i * memory};
        if (px_refiner_wakes(&refiner))
            b->refiners[b->refiner_count++] = refiner;
    }
    b->bred = count - b->refiner_count * samples;

    double bonuses[PX_VARIATIONS];
    award_bonuses(b, criteria, bonuses);
    const px_breeding breeding = {variables, *parents, bonuses, seed};
    if (!px_breed(&breeding, b->bred, &b->candidates, b->origins, error) ||
        !px_matrix_resize(&b->candidates, count, variables->count, error))
        return false;
    for (size_t i = 0; i < b->refiner_count; i++) {
        const px_matrix own = px_matrix_view(&b->candidates, b->bred + i * samples, samples);
        if (!px_refiner_propose(&b->refiners[i], parents, px_mix(seed, i), &own, error))
            return false;
    }
    return true;
}

/*
 * By how much a child dominates its parent, from 0 to 1. Counting survivors instead would reward
 * the variations that change least.
 */
static double gain_over(const double *child, const double *parent, const px_extent *extents,
                        size_t criteria)
{
    if (child[criteria] > 0 || parent[criteria] > 0)
        return child[criteria] < parent[criteria];
    double gain = 0;
    for (size_t j = 0; j < criteria; j++) {
        if (!(child[j] <= parent[j]))
            return 0;
        if (child[j] < parent[j] && extents[j].half_width > 0)
            gain += (parent[j] / 2 - child[j] / 2) / extents[j].half_width;
    }
    return px_clamp(gain, 0, 1);
}

static bool tally_gains(px_brood *b, const px_matrix *scores, const px_matrix *parent_scores,
                        const bool *survives, px_error *error)
{
    const size_t criteria = px_criterion_count(scores);
    px_extent *extents = PX_NEW(&b->arena, px_extent, criteria);
    if (!px_arena_check(&b->arena, error))
        return false;
    for (size_t j = 0; j < criteria; j++)
        extents[j] = px_extent_of(parent_scores, j);
    double *learned = b->learned.values;
    for (size_t i = 0; i < MEMORIES; i++)
        learned[i] *= FADING;
    for (size_t child = 0; child < b->bred; child++) {
        const px_origin *origin = &b->origins[child];
        learned[TRIES + origin->variation]++;
        if (survives[child])
            learned[GAINS + origin->variation] += gain_over(
                px_row(scores, child), px_row(parent_scores, origin->parent), extents, criteria);
    }
    return true;
}

bool px_brood_learn(px_brood *b, const px_matrix *scores, const bool *survives, px_error *error)
{
    size_t row = b->bred;
    for (size_t i = 0; i < b->refiner_count; i++) {
        const px_matrix own = px_matrix_view(scores, row, b->refiners[i].traces.rows);
        if (!px_refiner_learn(&b->refiners[i], &own, error))
            return false;
        row += own.rows;
    }
    const px_matrix parent_scores = px_matrix_view(scores, row, scores->rows - row);
    return tally_gains(b, scores, &parent_scores, survives, error);
}

void px_brood_free(px_brood *b)
{
    px_matrix_free(&b->candidates);
    px_matrix_free(&b->learned);
    for (size_t i = 0; i < b->refiner_count; i++)
        px_refiner_free(&b->refiners[i]);
    px_arena_free(&b->arena);
}
