/*
 * mcou-evolve's loop, with the weights for variables. The hybrid's first population descends from
 * one trained network, whose units all its members therefore share, so that crossing them makes
 * sense; and each child has an epoch of gradient steps before it is judged. Those steps do not
 * carry far, so where the aims lie far apart every member is a founder.
 */
#include "cluster/collective.h"
#include "learn/mlp/method/exam.h"
#include "learn/mlp/method/methods.h"
#include "mcou/evolution/evolve.h"

static const double ROOM = 2;          /* a range, over the greatest weight that it starts with */
static const double LESSON_RATE = 0.3; /* a child's, over the founder's */

typedef struct {
    const px_course *course;
    px_factors variables;
    px_evolution evolution;
    px_school school; /* the hybrid's */
    float *networks;  /* room for a population */
    px_arena arena;
} stud;

static void stud_free(stud *s)
{
    px_evolution_free(&s->evolution);
    px_school_free(&s->school);
    px_arena_free(&s->arena);
}

static void narrow(const double *genes, size_t count, float *weights)
{
    for (size_t i = 0; i < count; i++)
        weights[i] = (float)genes[i];
}

static void widen(const stud *s, const float *network, double *genes)
{
    for (size_t i = 0; i < s->variables.count; i++)
        genes[i] = px_clamp(network[i], s->variables.items[i].low, s->variables.items[i].high);
}

static bool score(void *context, const px_matrix *candidates, px_matrix *scores, px_error *error)
{
    const stud *s = context;
    narrow(candidates->values, candidates->rows * candidates->columns, s->networks);
    return px_examine(s->course, &s->course->trained, s->networks, candidates->rows, scores, error);
}

/* Gives each layer a range with room beyond the weights and biases of the first networks. */
static void set_ranges(stud *s, size_t networks)
{
    const px_topology *topology = &s->course->settings->topology;
    for (size_t layer = 0, start = 0; layer < topology->layer_count; layer++) {
        const size_t end = px_layer_start(topology, layer + 1);
        double most = 1;
        for (size_t n = 0; n < networks; n++)
            for (size_t i = start; i < end; i++)
                most = fmax(most, fabsf(s->networks[n * s->variables.count + i]));
        for (; start < end; start++)
            s->variables.items[start] =
                (px_factor){.name = "weight", .low = -ROOM * most, .high = ROOM * most};
    }
}

/* Gives an epoch to the listed rows of `genes`, each from the coach of its place in the list. */
static bool tutor(stud *s, const px_matrix *genes, const uint32_t *rows, px_error *error)
{
    const px_course *c = s->course;
    const double rate = px_falling_rate(LESSON_RATE * c->settings->rate, s->evolution.generation,
                                        c->settings->generations);
    for (size_t pupil = 0; pupil < genes->rows; pupil++) {
        narrow(px_row(genes, rows[pupil]), genes->columns, s->networks);
        if (!px_mlp_set(c->engine, pupil, s->networks, error))
            return false;
    }
    if (!px_school_teach(&s->school, genes->rows, rate, 0, error))
        return false;
    for (size_t pupil = 0; pupil < genes->rows; pupil++) {
        if (!px_mlp_get(c->engine, pupil, s->networks, error))
            return false;
        widen(s, s->networks, px_row(genes, rows[pupil]));
    }
    return true;
}

/* What two coaches gain by swapping children whose parents have these places on the front. */
static double gain_of_swap(const px_coach *a, const px_coach *b, const double *of_a,
                           const double *of_b, size_t aims)
{
    double gain = 0;
    for (size_t j = 0; j < aims; j++)
        gain += (a->leanings[j] - b->leanings[j]) * (of_a[j] - of_b[j]);
    return gain;
}

/* Each child goes to a coach who leans to what its parent is good at. */
static bool improve(void *context, const px_matrix *children, const px_origin *origins,
                    px_error *error)
{
    stud *s = context;
    const size_t count = children->rows;
    PX_AUTO(px_arena) scratch = {0};
    PX_AUTO(px_matrix) places = {0};
    uint32_t *rows = PX_NEW(&scratch, uint32_t, count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < count; i++)
        rows[i] = origins[i].parent;
    if (!px_scale_scores(&s->evolution.scores, rows, count, &places, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        rows[i] = (uint32_t)i;
        px_school_place(&s->school, i, count);
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            const uint32_t own = rows[i];
            if (gain_of_swap(&s->school.coaches[i], &s->school.coaches[j], px_row(&places, own),
                             px_row(&places, rows[j]), places.columns) > 0) {
                rows[i] = rows[j];
                rows[j] = own;
            }
        }
    }
    return tutor(s, children, rows, error);
}

/* Trains the first networks: one for all the aims alike, or each for its own blend of them. */
static bool train_founders(stud *s, size_t founders, px_error *error)
{
    const px_course *c = s->course;
    const px_mlp_settings *settings = c->settings;
    px_school *school = &s->school;
    if (!px_school_open(school, c, settings->population, error) ||
        !px_school_enrol(school, founders, s->networks, error))
        return false;
    px_school_place(school, 0, founders);
    bool stops = false;
    for (size_t done = 0, epochs = settings->epochs; done < epochs && !stops; done++) {
        if (!px_school_teach(school, founders, px_falling_rate(settings->rate, done, epochs),
                             px_falling_rate(settings->rate, done + 1, epochs), error))
            return false;
        stops = !px_progress(c->monitor, 0, "epoch %zu of %zu, loss %.4g", done + 1, epochs,
                             school->loss);
        if (!px_cluster_any(c->cluster, &stops, error))
            return false;
    }
    px_school_place(school, 0, settings->population);
    if (founders == 1)
        px_school_confer(school, settings->population);
    return px_school_fetch(school, founders, s->networks, error) &&
           px_check_pupils(school, founders, s->networks, error);
}

/* Networks drawn as for gradient steps start far better than points all over the ranges. */
static bool found_population(stud *s, bool hybrid, px_error *error)
{
    const px_course *c = s->course;
    const size_t count = s->evolution.size, size = c->network_size;
    const size_t founders = hybrid ? px_founder_count(c->settings) : 1;
    PX_AUTO(px_matrix) first = {0};
    uint32_t *rows = PX_NEW(&s->arena, uint32_t, count);
    if (!px_arena_check(&s->arena, error) || !px_matrix_resize(&first, count, size, error))
        return false;
    for (size_t i = 0; !hybrid && i < count; i++)
        px_course_draw(c, i, s->networks + i * size);
    if (hybrid && !train_founders(s, founders, error))
        return false;
    set_ranges(s, founders);
    const bool cloned = hybrid && founders == 1;
    for (uint32_t i = 0; i < count; i++) {
        widen(s, s->networks + (cloned ? 0 : i * size), px_row(&first, i));
        rows[i] = i;
    }
    return (!cloned || tutor(s, &first, rows, error)) &&
           px_evolution_start(&s->evolution, &first, error);
}

static bool end_generation(stud *s, px_podium *podium, px_journal *journal, px_error *error)
{
    const px_course *c = s->course;
    const px_evolution *e = &s->evolution;
    PX_AUTO(px_matrix) held = {0};
    narrow(e->population.values, e->size * c->network_size, s->networks);
    if (c->held.count > 0 && !(px_examine(c, &c->held, s->networks, e->size, &held, error) &&
                               px_podium_offer(podium, s->networks, &held, error)))
        return false;
    return px_note_generation(journal, &e->scores, &held, error);
}

bool px_train_by_evolution(px_podium *podium, px_journal *journal, px_error *error)
{
    const px_course *c = podium->course;
    const size_t count = c->settings->population, size = c->network_size;
    const bool hybrid = c->settings->method == PX_BY_HYBRID;
    px_compute host = c->host;
    PX_AUTO(stud) s = {.course = c};
    s.networks = PX_NEW(&s.arena, float, count *size);
    s.variables = (px_factors){.items = PX_NEW(&s.arena, px_factor, size), .count = size};
    s.evolution = (px_evolution){.objective = {&s.variables, score, &s, hybrid ? improve : NULL},
                                 .size = count,
                                 .seed = px_mix(c->settings->seed, PX_FOR_BREEDING),
                                 .compute = &host};
    if (!found_population(&s, hybrid, error) || !end_generation(&s, podium, journal, error))
        return false;
    while (!journal->finished)
        if (!px_evolution_step(&s.evolution, count, error) ||
            !end_generation(&s, podium, journal, error))
            return false;
    return c->held.count > 0 || px_podium_offer(podium, s.networks, &s.evolution.scores, error);
}
