/*
 * The examples are the jury's rows under one perturbation after another. The rows are listed by
 * group, so each scenario is one run of examples, and a criterion needs only a running sum.
 */
#include "learn/mlp/method/exam.h"

#include "base/threads.h"

enum { MOST_LOSSES = 1 << 18, MOST_EXAMPLES = 1 << 16, FEWEST_EXAMPLES = 64 }; /* in a block */
enum { VERDICTS_PER_THREAD = 1 << 15 };

/* Of one network, for one aim. */
typedef struct {
    double sum;       /* over the scenario in hand */
    double result;    /* the worst, or the total, of those that have ended */
    size_t scenarios; /* how many of those have counted */
} tally;

typedef struct {
    const px_course *course;
    const px_jury *jury;
    size_t first, count; /* the block's place among all the examples */
    uint32_t *rows, *perturbations;
    px_verdicts verdicts;
} block;

static void list_examples(const block *b)
{
    size_t place = b->first % b->jury->count, perturbation = b->first / b->jury->count;
    for (size_t i = 0; i < b->count; i++) {
        b->rows[i] = b->jury->rows.items[place];
        b->perturbations[i] = (uint32_t)perturbation;
        if (++place == b->jury->count) {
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
            from + b->jury->rows.starts[group + 1] - (b->first + from) % b->jury->count;
        to = px_min(end, b->count);
        t->sum = px_aim_counts(aim) ? add_mistakes(b, aim, network, from, to, t->sum)
                                    : add_losses(b, a, network, from, to, t->sum);
        if (to == end)
            end_scenario(t, aim, px_row(&b->jury->masses, a)[group]);
    }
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
    const size_t total = jury->count * course->perturbations, aims = s->aim_count;
    const size_t affordable = MOST_LOSSES / (count * course->loss_count);
    const size_t room = px_min(total, px_max(FEWEST_EXAMPLES, px_min(affordable, MOST_EXAMPLES)));
    PX_AUTO(px_arena) scratch = {0};
    tally *tallies = PX_NEW(&scratch, tally, count * aims);
    block b = {.course = course,
               .jury = jury,
               .rows = PX_NEW(&scratch, uint32_t, room),
               .perturbations = PX_NEW(&scratch, uint32_t, room),
               .verdicts.losses = PX_NEW(&scratch, float, count *room * course->loss_count)};
    for (size_t a = 0; a < aims && !b.verdicts.guesses; a++)
        if (px_aim_counts(s->aims[a]))
            b.verdicts.guesses = PX_NEW(&scratch, uint32_t, count * room);
    if (!px_arena_check(&scratch, error) || !px_matrix_resize(scores, count, aims + 1, error))
        return false;

    for (; b.first < total; b.first += b.count) {
        b.count = px_min(room, total - b.first);
        list_examples(&b);
        const px_examples examples = {b.count, b.rows, s->perturbations ? b.perturbations : NULL};
        if (!px_mlp_judge(course->engine, networks, count, examples, b.verdicts, error))
            return false;
#pragma omp parallel for if (px_part_count(count * b.count, VERDICTS_PER_THREAD) > 1)
        for (size_t n = 0; n < count; n++)
            for (size_t a = 0; a < aims; a++)
                if (s->aims[a].kind != PX_AIM_WEIGHTS)
                    tally_block(&b, a, n, &tallies[n * aims + a]);
    }
    for (size_t n = 0; n < count; n++) {
        for (size_t a = 0; a < aims; a++)
            px_row(scores, n)[a] =
                conclude(course, a, &tallies[n * aims + a], networks + n * course->network_size);
        px_row(scores, n)[aims] = 0;
    }
    return true;
}
