#include "mcou/evolution/breed.h"

#include "base/threads.h"

enum { GENES_PER_THREAD = 4096 };

/* Those that explore pay seldom and late, so their share must not depend on recent success. */
static const double WEIGHTS[PX_VARIATIONS] = {
    [PX_CROSS_WIDELY] = 0.85,   [PX_CROSS_NEARBY] = 0.05,   [PX_FOLLOW_LINE] = 0.05,
    [PX_ADD_DIFFERENCE] = 0.05, [PX_SHIFT_VARIABLE] = 0.05, [PX_NUDGE_VARIABLE] = 0.05,
    [PX_JUMP_VARIABLE] = 0.3};

static uint64_t mix_values(uint64_t seed, const px_matrix *matrix)
{
    for (size_t i = 0; i < matrix->rows * matrix->columns; i++) {
        const double value = matrix->values[i] + 0.0; /* a table has no -0 */
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        seed = px_random_bits(&(px_random){seed ^ bits});
    }
    return seed;
}

/* `limits` are the running sums of the weights. */
static px_variation draw_variation(const double *limits, px_random *random)
{
    const double drawn = px_random_unit(random) * limits[PX_VARIATIONS - 1];
    px_variation variation = 0;
    for (size_t i = 0; i + 1 < PX_VARIATIONS; i++)
        variation += drawn >= limits[i];
    return variation;
}

bool px_breed(const px_breeding *breeding, size_t count, px_matrix *children, px_origin *origins,
              px_error *error)
{
    const px_factors *variables = breeding->variables;
    const uint64_t seed = mix_values(breeding->seed, breeding->parents.designs);
    PX_AUTO(px_mates) mates = {0};
    if (!px_matrix_resize(children, count, variables->count, error) ||
        !px_mates_line_up(&mates, &breeding->parents, seed, error))
        return false;
    double limits[PX_VARIATIONS], sum = 0;
    for (size_t i = 0; i < PX_VARIATIONS; i++)
        limits[i] = sum +=
            WEIGHTS[i] + (breeding->bonuses ? breeding->bonuses[i] : 1.0 / PX_VARIATIONS);

#pragma omp parallel for if (px_part_count(count * variables->count, GENES_PER_THREAD) > 1)
    for (size_t child = 0; child < count; child++) {
        px_random random = px_random_stream(seed, child);
        const px_variation variation = draw_variation(limits, &random);
        const size_t parent = px_hold_tournament(&mates, &random);
        px_vary(variation, variables, &mates, parent, &random, px_row(children, child));
        if (origins)
            origins[child] = (px_origin){mates.rows[parent], variation};
    }
    return true;
}

bool px_assess_fitness(const px_matrix *scores, px_compute *compute, double *fitness,
                       px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *counts = PX_NEW(&scratch, uint32_t, scores->rows);
    if (!px_arena_check(&scratch, error) || !px_count_dominators(scores, compute, counts, error))
        return false;
    for (size_t row = 0; row < scores->rows; row++)
        fitness[row] = px_fitness(counts[row], scores->rows, 1);
    return true;
}
