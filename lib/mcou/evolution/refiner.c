#include "mcou/evolution/refiner.h"

#include "base/sort.h"
#include "mcou/evolution/extent.h"
#include "mcou/evolution/gaussian.h"

#include <float.h>

/* Its memory. All of it is finite: DBL_MAX stands for a value that is lacking. */
enum {
    RUNS,           /* that have ended */
    POLISHED,       /* the value that the last one from the best design left */
    AGE,            /* of this run, in generations; below 0 while it rests */
    EXPLORES,       /* 1 if it started anywhere, and has set no record yet */
    BEST_VIOLATION, /* of its best candidate */
    BEST_VALUE,
    STALLED,  /* generations since that was found */
    IDLE,     /* generations since it set a record */
    SEVERITY, /* how much the violation counts against the value */
    GAUSSIAN
};

/* In generations. A front has other uses for candidates, so there an idle refiner rests. */
enum { PATIENCE = 30, MOST_IDLE = 20, REST = 40 };

static const double WIDE_STEP = 0.25, FINEST_WIDTH = 1e-15; /* as shares of the ranges */
/* What the other criteria count: enough to break ties, and too little to move an optimum. */
static const double TIE_BREAK = 1e-9;
/* A run that is behind by so many times the spread of its values will not catch up. */
static const double HOPELESS = 100;
/* Keeping this share of the candidates feasible holds the Gaussian astride a constraint. */
static const double FEASIBLE_SHARE = 0.35;

typedef struct {
    double violation, value;
} merit;

size_t px_refiner_size(size_t variables)
{
    return GAUSSIAN + px_gaussian_size(variables);
}

static px_gaussian gaussian_of(const px_refiner *r)
{
    return px_gaussian_view(r->memory + GAUSSIAN, r->variables->count);
}

bool px_refiner_wakes(px_refiner *r)
{
    if (r->memory[AGE] >= 0)
        return true;
    r->memory[AGE]++;
    return false;
}

static merit merit_of(const px_refiner *r, const px_matrix *scores, size_t row)
{
    if (px_standing_of(scores, row) == PX_IS_INCOMPLETE)
        return (merit){DBL_MAX, DBL_MAX};
    const double *score = px_row(scores, row), violation = score[px_criterion_count(scores)];
    double value = 0;
    for (size_t j = 0; j < px_criterion_count(scores); j++)
        value += r->weights[j] * score[j];
    return (merit){violation > 0 ? px_clamp(violation, 0, DBL_MAX) : 0,
                   isnan(value) ? DBL_MAX : px_clamp(value, -DBL_MAX, DBL_MAX)};
}

static bool beats(merit a, merit b)
{
    return a.violation < b.violation || (a.violation == b.violation && a.value < b.value);
}

static double feasible_value(merit m)
{
    return m.violation > 0 ? DBL_MAX : m.value;
}

static size_t find_best(const px_refiner *r, const px_matrix *scores, merit *best)
{
    size_t found = 0;
    *best = merit_of(r, scores, 0);
    for (size_t row = 1; row < scores->rows; row++) {
        const merit own = merit_of(r, scores, row);
        if (beats(own, *best)) {
            *best = own;
            found = row;
        }
    }
    return found;
}

/* Returns the best parent. */
static size_t survey(px_refiner *r, const px_matrix *scores)
{
    const size_t criteria = px_criterion_count(scores);
    const double own_range = 2 * px_extent_of(scores, r->criterion).half_width;
    for (size_t j = 0; j < criteria; j++) {
        const double ratio = own_range / (2 * px_extent_of(scores, j).half_width);
        r->weights[j] = j == r->criterion ? 1 : isfinite(ratio) ? TIE_BREAK * ratio : 0;
    }
    merit best;
    const size_t row = find_best(r, scores, &best);
    r->record = feasible_value(best);
    /* With several criteria the weights change, and the record with them. */
    r->resolution = 1e-9 * fabs(r->record) + (criteria > 1 ? 100 * TIE_BREAK * own_range : 1e-20);
    return row;
}

/* Breeding has found something better, or the scores have changed. */
static bool has_news(const px_refiner *r)
{
    return fabs(r->record - r->memory[POLISHED]) > r->resolution;
}

/* `centre` is room for a point. */
static void start_run(px_refiner *r, const double *best, px_random *random, double *centre)
{
    double *memory = r->memory;
    const bool is_first = memory[RUNS] == 0;
    const bool explores =
        !is_first && !has_news(r) && (memory[EXPLORES] == 0 || px_random_below(random, 2) == 0);
    for (size_t j = 0; j < r->variables->count; j++)
        centre[j] =
            explores ? px_random_unit(random) : px_factor_share(&r->variables->items[j], best[j]);
    const int halvings = is_first || explores ? 0 : 4 + (int)px_random_below(random, 5);
    const px_gaussian gaussian = gaussian_of(r);
    px_gaussian_reset(&gaussian, centre, ldexp(WIDE_STEP, -halvings));
    memory[EXPLORES] = explores;
    memory[BEST_VIOLATION] = memory[BEST_VALUE] = DBL_MAX;
    memory[STALLED] = memory[IDLE] = 0;
    memory[SEVERITY] = 2;
}

bool px_refiner_propose(px_refiner *r, const px_parents *parents, uint64_t seed,
                        const px_matrix *candidates, px_error *error)
{
    r->weights = PX_NEW(&r->arena, double, px_criterion_count(parents->scores));
    if (!px_arena_check(&r->arena, error))
        return false;
    const size_t best = survey(r, parents->scores);
    px_random random = {seed};
    if (r->memory[AGE] == 0)
        start_run(r, px_row(parents->designs, best), &random, candidates->values);

    const px_gaussian gaussian = gaussian_of(r);
    if (!px_gaussian_draw(&gaussian, &random, candidates, &r->traces, error))
        return false;
    for (size_t i = 0; i < candidates->rows; i++) {
        double *candidate = px_row(candidates, i);
        for (size_t j = 0; j < candidates->columns; j++)
            candidate[j] = px_factor_value(&r->variables->items[j], candidate[j]);
    }
    return true;
}

/* What one generation's candidates came to. */
typedef struct {
    uint32_t *order; /* from the best to the worst */
    size_t feasible;
    double spread; /* of their values */
    merit best;
} outcome;

/* Sorts by the values, and adds to each key a multiple of how many lesser ones there are. */
static bool add_places(const double *values, size_t count, double weight, double *keys,
                       uint32_t *order, px_error *error)
{
    if (!px_sort_values(values, count, order, error))
        return false;
    for (size_t i = 0, lesser = 0; i < count; i++) {
        lesser = values[order[i]] > values[order[lesser]] ? i : lesser;
        keys[order[i]] += weight * (double)lesser;
    }
    return true;
}

/*
 * A slight violation may beat a feasible candidate, or the Gaussian would shrink before it had
 * moved along the constraint. Adding places, not amounts, needs no common unit.
 */
static bool assess(px_refiner *r, const px_matrix *scores, outcome *o, px_error *error)
{
    const size_t count = scores->rows;
    double *values = PX_NEW(&r->arena, double, count);
    double *violations = PX_NEW(&r->arena, double, count);
    double *keys = PX_NEW(&r->arena, double, count);
    o->order = PX_NEW(&r->arena, uint32_t, count);
    if (!px_arena_check(&r->arena, error))
        return false;
    find_best(r, scores, &o->best);
    for (size_t i = 0; i < count; i++) {
        const merit own = merit_of(r, scores, i);
        values[i] = own.value;
        violations[i] = own.violation;
        o->feasible += own.violation == 0;
    }
    /* All feasible candidates together take one place. */
    for (size_t i = 0; i < count; i++)
        keys[i] = violations[i] > 0 ? 0 : r->memory[SEVERITY] * ((double)o->feasible - 1);
    if (!add_places(values, count, 1, keys, o->order, error))
        return false;
    o->spread = values[o->order[count - 1]] - values[o->order[0]];
    return add_places(violations, count, r->memory[SEVERITY], keys, o->order, error) &&
           px_sort_values(keys, count, o->order, error);
}

static void note_progress(px_refiner *r, const outcome *o)
{
    double *memory = r->memory;
    const double shortfall = FEASIBLE_SHARE - (double)o->feasible / (double)r->traces.rows;
    memory[SEVERITY] = px_clamp(memory[SEVERITY] * (1 + shortfall / 2), 0.5, 100);
    memory[AGE]++;
    memory[STALLED]++;
    memory[IDLE]++;
    if (beats(o->best, (merit){memory[BEST_VIOLATION], memory[BEST_VALUE]})) {
        memory[BEST_VIOLATION] = o->best.violation;
        memory[BEST_VALUE] = o->best.value;
        memory[STALLED] = 0;
    }
    if (feasible_value(o->best) < r->record)
        memory[EXPLORES] = memory[IDLE] = 0;
}

static bool has_converged(const px_refiner *r, const outcome *o)
{
    const px_gaussian gaussian = gaussian_of(r);
    return !(px_gaussian_width(&gaussian) > FINEST_WIDTH) ||
           r->memory[STALLED] > PATIENCE + 2 * (double)gaussian.axes ||
           (o->feasible > 0 && o->spread <= 2 * DBL_EPSILON * fabs(o->best.value));
}

static void end_run_if_over(px_refiner *r, const outcome *o, bool may_rest)
{
    double *memory = r->memory;
    const double found = feasible_value((merit){memory[BEST_VIOLATION], memory[BEST_VALUE]});
    const bool explores = memory[EXPLORES] != 0;
    const bool is_behind = (may_rest && memory[IDLE] > MOST_IDLE && r->record < DBL_MAX) ||
                           (o->feasible > 0 && o->best.value - r->record > HOPELESS * o->spread);
    const bool is_needed = explores && has_news(r) && found > r->record + r->resolution;
    if (!is_behind && !is_needed && !has_converged(r, o))
        return;
    if (!explores)
        memory[POLISHED] = is_behind || found < r->record ? found : r->record;
    memory[RUNS]++;
    memory[AGE] = may_rest ? -REST : 0;
    memset(memory + GAUSSIAN, 0, px_gaussian_size(r->variables->count) * sizeof *memory);
}

bool px_refiner_learn(px_refiner *r, const px_matrix *scores, px_error *error)
{
    const px_gaussian gaussian = gaussian_of(r);
    outcome o = {0};
    if (!assess(r, scores, &o, error) || !px_gaussian_adapt(&gaussian, &r->traces, o.order, error))
        return false;
    note_progress(r, &o);
    end_run_if_over(r, &o, px_criterion_count(scores) > 1);
    return true;
}

void px_refiner_free(px_refiner *r)
{
    px_matrix_free(&r->traces);
    px_arena_free(&r->arena);
}
