/*
 * The examples are the jury's rows under one perturbation after another. The rows are listed by
 * group, so each scenario is one run of examples, and a criterion needs only a running sum.
 * Ranks must add up their sums before any can be the worst, and so keep those of a whole sitting.
 */
#include "learn/mlp/method/exam.h"

#include "base/threads.h"
#include "cluster/collective.h"

enum { MOST_LOSSES = 1 << 18, MOST_EXAMPLES = 1 << 16, FEWEST_EXAMPLES = 64 }; /* in a block */
enum { VERDICTS_PER_THREAD = 1 << 15, MOST_SUMS = 1 << 18 /* in a sitting */ };

/* Of one network, for one aim. */
typedef struct {
    double sum;       /* over the scenario in hand */
    double result;    /* the worst, or the total, of those that have ended */
    size_t scenarios; /* how many of those have counted */
    double *kept;     /* under MPI: this rank's sum for each scenario of the sitting */
} tally;

typedef struct {
    const px_course *course;
    const px_jury *jury;
    const float *networks;
    size_t network_count;
    tally *tallies;        /* for each network and aim */
    size_t first_scenario; /* of the sitting */
    size_t first, count;   /* the block's place among all the examples */
    size_t room;
    uint32_t *rows, *perturbations;
    px_mlp_verdicts verdicts;
} block;

static void list_examples(const block *b)
{
    size_t place = b->first % b->jury->own, perturbation = b->first / b->jury->own;
    for (size_t i = 0; i < b->count; i++) {
        b->rows[i] = b->jury->rows.items[place];
        b->perturbations[i] = (uint32_t)perturbation;
        if (++place == b->jury->own) {
            place = 0;
            perturbation++;
        }
    }
}

static double add_losses(const block *b, size_t aim, size_t network, size_t from, size_t to,
                         double sum)
{
    const px_course *c = b->course;
    const float *losses = b->verdicts.losses + network * b->count * c->loss_count;
    if (c->loss_count == 1 && !c->weights)
        return sum + *px_row(&c->coefficients, aim) * px_total_loss(losses + from, to - from);
    for (size_t i = from; i < to; i++)
        sum += px_weight_of(c, b->rows[i]) * px_blend_losses(c, aim, losses + i * c->loss_count);
    return sum;
}

static double add_mistakes(const block *b, px_aim aim, size_t network, size_t from, size_t to,
                           double sum)
{
    const uint32_t *labels = b->course->material.labels;
    const uint32_t *guesses = b->verdicts.guesses + network * b->count;
    const float *losses = b->verdicts.losses + network * b->count;
    bool sound = true; /* a guess from outputs that have overflowed is none */
    for (size_t i = from; i < to; i++) {
        const uint32_t row = b->rows[i];
        const bool wrong =
            aim.kind == PX_AIM_FALSE_ALARM ? guesses[i] == aim.subject : guesses[i] != labels[row];
        sum += px_weight_of(b->course, row) * (wrong & px_aim_concerns(aim, labels, row));
        sound &= isfinite(losses[i]) != 0;
    }
    return sound ? sum : NAN;
}

static void end_scenario(tally *t, px_aim aim, double mass)
{
    if (mass > 0) {
        const double value = t->sum / mass;
        if (px_aim_is_mean(aim))
            t->result += value;
        else if (value > t->result || isnan(value))
            t->result = value;
        t->scenarios++;
    }
    t->sum = 0;
}

static void tally_block(const block *b, size_t a, size_t network, tally *t)
{
    const px_aim aim = b->course->settings->aims[a];
    for (size_t from = 0, to; from < b->count; from = to) {
        const size_t group = px_group_of(b->course, b->rows[from]);
        const size_t end =
            from + b->jury->rows.starts[group + 1] - (b->first + from) % b->jury->own;
        to = px_min(end, b->count);
        t->sum = px_aim_counts(aim) ? add_mistakes(b, aim, network, from, to, t->sum)
                                    : add_losses(b, a, network, from, to, t->sum);
        if (to == end && t->kept) {
            const size_t scenario = b->perturbations[from] * b->course->groups + group;
            t->kept[scenario - b->first_scenario] = t->sum;
            t->sum = 0;
        } else if (to == end) {
            end_scenario(t, aim, px_row(&b->jury->masses, a)[group]);
        }
    }
}

static size_t first_example(const block *b, size_t scenario)
{
    const size_t groups = b->course->groups;
    return scenario / groups * b->jury->own + b->jury->rows.starts[scenario % groups];
}

/* Tallies this rank's examples of so many scenarios. */
static bool sit(block *b, size_t scenarios, px_error *error)
{
    const px_mlp_settings *s = b->course->settings;
    const size_t end = first_example(b, b->first_scenario + scenarios), count = b->network_count;
    for (b->first = first_example(b, b->first_scenario); b->first < end; b->first += b->count) {
        b->count = px_min(b->room, end - b->first);
        list_examples(b);
        const px_examples examples = {b->count, b->rows,
                                      s->perturbations ? b->perturbations : NULL};
        if (!px_mlp_judge(b->course->engine, b->networks, count, examples, b->verdicts, error))
            return false;
#pragma omp parallel for if (px_part_count(count * b->count, VERDICTS_PER_THREAD) > 1)
        for (size_t n = 0; n < count; n++)
            for (size_t a = 0; a < s->aim_count; a++)
                if (s->aims[a].kind != PX_AIM_WEIGHTS)
                    tally_block(b, a, n, &b->tallies[n * s->aim_count + a]);
    }
    return true;
}

static bool sit_with_ranks(block *b, size_t scenarios, px_error *error)
{
    const px_course *c = b->course;
    const size_t aims = c->settings->aim_count, tallies = b->network_count * aims;
    PX_AUTO(px_arena) scratch = {0};
    double *sums = PX_NEW(&scratch, double, tallies *scenarios);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < tallies; i++)
        b->tallies[i].kept = sums + i * scenarios;
    if (!sit(b, scenarios, error) || !px_cluster_add(c->cluster, sums, tallies * scenarios, error))
        return false;
    for (size_t i = 0; i < tallies; i++) {
        tally *t = &b->tallies[i];
        const double *masses = px_row(&b->jury->masses, i % aims);
        for (size_t s = 0; s < scenarios; s++) {
            t->sum = t->kept[s];
            end_scenario(t, c->settings->aims[i % aims],
                         masses[(b->first_scenario + s) % c->groups]);
        }
    }
    return true;
}

static bool tally_all(block *b, px_error *error)
{
    const px_course *c = b->course;
    const size_t scenarios = c->groups * c->perturbations;
    if (!c->cluster)
        return sit(b, scenarios, error);
    const size_t most = px_max(1, MOST_SUMS / (b->network_count * c->settings->aim_count));
    for (; b->first_scenario < scenarios; b->first_scenario += most)
        if (!sit_with_ranks(b, px_min(most, scenarios - b->first_scenario), error))
            return false;
    return true;
}

static double conclude(const px_course *c, size_t a, const tally *t, const float *network)
{
    const px_aim aim = c->settings->aims[a];
    const double value = aim.kind == PX_AIM_WEIGHTS
                             ? px_squared_weights(&c->settings->topology, network)
                         : aim.kind == PX_AIM_RMSE ? c->units[a] * sqrt(t->result)
                         : px_aim_is_mean(aim)     ? t->result / (double)t->scenarios
                                                   : t->result;
    return isfinite(value) ? value : NAN;
}

bool px_examine(const px_course *course, const px_jury *jury, const float *networks, size_t count,
                px_matrix *scores, px_error *error)
{
    const px_mlp_settings *s = course->settings;
    const size_t total = jury->own * course->perturbations, aims = s->aim_count;
    const size_t affordable = MOST_LOSSES / (count * course->loss_count);
    const size_t room = px_min(total, px_max(FEWEST_EXAMPLES, px_min(affordable, MOST_EXAMPLES)));
    PX_AUTO(px_arena) scratch = {0};
    tally *tallies = PX_NEW(&scratch, tally, count * aims);
    block b = {.course = course,
               .jury = jury,
               .networks = networks,
               .network_count = count,
               .tallies = tallies,
               .room = room,
               .rows = PX_NEW(&scratch, uint32_t, room),
               .perturbations = PX_NEW(&scratch, uint32_t, room),
               .verdicts.losses = PX_NEW(&scratch, float, count *room * course->loss_count)};
    for (size_t a = 0; a < aims && !b.verdicts.guesses; a++)
        if (px_aim_counts(s->aims[a]))
            b.verdicts.guesses = PX_NEW(&scratch, uint32_t, count * room);
    if (!px_arena_check(&scratch, error) || !px_matrix_resize(scores, count, aims + 1, error) ||
        !tally_all(&b, error))
        return false;
    for (size_t n = 0; n < count; n++) {
        for (size_t a = 0; a < aims; a++)
            px_row(scores, n)[a] =
                conclude(course, a, &tallies[n * aims + a], networks + n * course->network_size);
        px_row(scores, n)[aims] = 0;
    }
    /* Hosts that round differently have slightly different weights, but must choose alike. */
    bool weighs = false;
    for (size_t a = 0; a < aims; a++)
        weighs |= s->aims[a].kind == PX_AIM_WEIGHTS;
    return !weighs || px_cluster_broadcast(course->cluster, 0, scores->values,
                                           count * scores->columns * sizeof(double), error);
}
