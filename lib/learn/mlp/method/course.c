#include "learn/mlp/method/course.h"

#include "base/random.h"
#include "cluster/collective.h"
#include "learn/mlp/method/holdout.h"

#include <float.h>

enum { FEW_ROWS = 10 };
static const double WEIGHTS_PER_CORE_SECOND = 2e10; /* each applied to one row */

static px_matrix take_matrix(px_arena *arena, size_t rows, size_t columns)
{
    return (px_matrix){PX_NEW(arena, double, rows *columns), rows, columns, 0};
}

static bool weigh_rows(px_course *c, px_error *error)
{
    const size_t rows = c->dataset->data.rows;
    const double *given = c->dataset->weights;
    if (!given)
        return true;
    c->weights = PX_NEW(&c->arena, double, rows);
    if (!px_arena_check(&c->arena, error))
        return false;
    double most = 0;
    for (size_t row = 0; row < rows; row++)
        most = fmax(most, given[row]);
    if (!px_cluster_greatest(c->cluster, &most, 1, error))
        return false;
    for (size_t row = 0; row < rows; row++)
        c->weights[row] = fmax(given[row] / most, FLT_MIN);
    return true;
}

static bool fit_target_scaling(px_course *c, px_error *error)
{
    const px_matrix *outcomes = &c->dataset->outcomes;
    const px_data view = {.rows = outcomes->rows,
                          .columns = outcomes->columns,
                          .storage = PX_DOUBLES,
                          .values = outcomes->values,
                          .cluster = c->cluster,
                          .first_row = c->dataset->data.first_row,
                          .other_rows = c->dataset->data.other_rows};
    double *lows = PX_NEW(&c->arena, double, view.columns);
    double *highs = PX_NEW(&c->arena, double, view.columns);
    if (!px_arena_check(&c->arena, error) || !px_find_extremes(&view, lows, highs, error))
        return false;
    for (size_t t = 0; t < outcomes->columns; t++)
        if (isinf(highs[t] - lows[t]))
            return px_fail(error, "column \"%s\": its range is too wide to scale; use larger units",
                           px_excerpt_of(px_names_get(&c->dataset->encoding.targets, t)).text);
    if (!px_scaling_fit(&c->targets, PX_SCALE_STANDARD, &view, error))
        return false;
    /* A constant gets a scale so small that no output disturbs it. */
    for (size_t t = 0; t < outcomes->columns; t++)
        if (lows[t] == highs[t])
            c->targets.divisors[t] = fmax(fabs(lows[t]) * DBL_EPSILON * DBL_EPSILON, DBL_MIN);
    return true;
}

static bool standardise_targets(px_course *c, px_error *error)
{
    const px_matrix *outcomes = &c->dataset->outcomes;
    float *targets = PX_NEW(&c->arena, float, outcomes->rows * outcomes->columns);
    c->material.targets = targets;
    if (!fit_target_scaling(c, error))
        return false;
    for (size_t row = 0; row < outcomes->rows; row++)
        for (size_t t = 0; t < outcomes->columns; t++)
            *targets++ = (float)((px_row(outcomes, row)[t] - c->targets.offsets[t]) /
                                 c->targets.divisors[t]);
    return true;
}

/* Squares are taken in the unit of the widest target, since in their own they could overflow. */
static double set_rmse_coefficients(const px_course *c, px_aim aim, double *coefficients)
{
    const double *scales = c->targets.divisors;
    if (aim.subject != PX_NONE) {
        coefficients[aim.subject] = 1;
        return scales[aim.subject];
    }
    double unit = 0;
    for (size_t t = 0; t < c->loss_count; t++)
        unit = fmax(unit, scales[t]);
    for (size_t t = 0; t < c->loss_count; t++)
        coefficients[t] = (scales[t] / unit) * (scales[t] / unit) / (double)c->loss_count;
    return unit;
}

static bool set_coefficients(px_course *c, px_error *error)
{
    const px_mlp_settings *s = c->settings;
    c->coefficients = take_matrix(&c->arena, s->aim_count, c->loss_count);
    c->units = PX_NEW(&c->arena, double, s->aim_count);
    if (!px_arena_check(&c->arena, error))
        return false;
    for (size_t a = 0; a < s->aim_count; a++) {
        double *coefficients = px_row(&c->coefficients, a);
        if (s->aims[a].kind == PX_AIM_RMSE)
            c->units[a] = set_rmse_coefficients(c, s->aims[a], coefficients);
        else
            for (size_t i = 0; i < c->loss_count; i++)
                coefficients[i] = s->topology.classifies ? 1 : 0.5;
    }
    return true;
}

static bool seat_jury(px_course *c, const px_buckets *groups, const uint32_t *hands, uint32_t part,
                      px_jury *jury, px_error *error)
{
    const px_mlp_settings *s = c->settings;
    jury->rows.items = PX_NEW(&c->arena, uint32_t, c->dataset->data.rows);
    jury->rows.starts = PX_NEW(&c->arena, size_t, c->groups + 1);
    jury->masses = take_matrix(&c->arena, s->aim_count, c->groups);
    if (!px_arena_check(&c->arena, error))
        return false;
    for (size_t g = 0; g < c->groups; g++) {
        for (size_t i = groups->starts[g]; i < groups->starts[g + 1]; i++) {
            const uint32_t row = groups->items[i];
            if (hands[row] != part)
                continue;
            jury->rows.items[jury->own++] = row;
            jury->mass += px_weight_of(c, row);
            for (size_t a = 0; a < s->aim_count; a++)
                if (px_aim_concerns(s->aims[a], c->material.labels, row))
                    px_row(&jury->masses, a)[g] += px_weight_of(c, row);
        }
        jury->rows.starts[g + 1] = jury->own;
    }
    uint64_t count = jury->own;
    if (!px_cluster_add_counts(c->cluster, &count, 1, error))
        return false;
    jury->count = count;
    return px_cluster_add(c->cluster, &jury->mass, 1, error) &&
           px_cluster_add(c->cluster, jury->masses.values, s->aim_count * c->groups, error);
}

static bool check_aims(const px_course *c, const px_jury *jury, px_error *error)
{
    for (size_t a = 0; a < c->settings->aim_count; a++) {
        const px_aim aim = c->settings->aims[a];
        double mass = 0;
        for (size_t g = 0; g < c->groups; g++)
            mass += px_row(&jury->masses, a)[g];
        if (mass > 0 || aim.kind == PX_AIM_WEIGHTS)
            continue;
        PX_AUTO(px_text) name = {0};
        px_name_bare_aim(&name, aim, &c->dataset->encoding);
        return px_fail(error, "--validation: no row that counts for %s is %s share",
                       px_excerpt_of(px_text_span(&name)).text,
                       jury == &c->held ? "held out; give a greater"
                                        : "left to train on; give a smaller");
    }
    return true;
}

/* For each group: its rows, and then those that each aim concerns. NULL after a failure. */
static const uint64_t *count_evidence(const px_course *c, const px_jury *jury, px_arena *arena,
                                      px_error *error)
{
    const size_t aims = c->settings->aim_count, size = c->groups * (1 + aims);
    uint64_t *counts = PX_NEW(arena, uint64_t, size);
    if (!px_arena_check(arena, error))
        return NULL;
    for (const uint32_t *row = jury->rows.items; row < jury->rows.items + jury->own; row++) {
        uint64_t *of_group = counts + px_group_of(c, *row) * (1 + aims);
        of_group[0]++;
        for (size_t a = 0; a < aims; a++)
            of_group[1 + a] += px_aim_concerns(c->settings->aims[a], c->material.labels, *row);
    }
    return px_cluster_add_counts(c->cluster, counts, size, error) ? counts : NULL;
}

/* The fewest rows of the group on which a criterion rests. */
static size_t least_evidence(const px_course *c, const uint64_t *counts, size_t group)
{
    const size_t aims = c->settings->aim_count;
    const uint64_t *of_group = counts + group * (1 + aims);
    size_t fewest = of_group[0];
    for (size_t a = 0; a < aims; a++)
        if (of_group[1 + a] > 0)
            fewest = px_min(fewest, of_group[1 + a]);
    return fewest;
}

static bool warn_of_few_rows(const px_course *c, const px_jury *jury, bool *warned, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const uint64_t *counts = count_evidence(c, jury, &scratch, error);
    if (!counts)
        return false;
    size_t thin = 0, thinnest = 0, fewest = FEW_ROWS;
    for (size_t g = 0; g < c->groups; g++) {
        const size_t count = least_evidence(c, counts, g);
        thin += count < FEW_ROWS;
        if (count < fewest) {
            fewest = count;
            thinnest = g;
        }
    }
    *warned = thin > 0;
    if (thin == 0)
        return true;
    px_tell(c->monitor, PX_NOTE,
            "warning: scenario \"%s\" has only %zu %srow%s to go by (%zu of %zu have fewer than "
            "%d), so the worst case may be chance; merge small scenarios, or add rows",
            px_excerpt_of(px_names_get(c->settings->group_names, thinnest)).text, fewest,
            jury == &c->held ? "held-out " : "", px_plural(fewest), thin, c->groups, FEW_ROWS);
    return true;
}

static bool divide_rows(px_course *c, px_error *error)
{
    const size_t rows = c->dataset->data.rows;
    const bool validates = c->settings->validation > 0;
    PX_AUTO(px_arena) scratch = {0};
    px_buckets groups;
    uint32_t *hands = PX_NEW(&scratch, uint32_t, rows);
    if (!px_buckets_fill(&groups, (px_keys){c->settings->groups, c->groups}, rows, &scratch, error))
        return false;
    if (validates &&
        !(px_hold_out(c, &groups, hands, error) &&
          seat_jury(c, &groups, hands, PX_HELD, &c->held, error) && check_aims(c, &c->held, error)))
        return false;
    if (!seat_jury(c, &groups, hands, PX_TRAINED, &c->trained, error) ||
        !check_aims(c, &c->trained, error))
        return false;
    bool warned = false;
    return !c->settings->groups ||
           (warn_of_few_rows(c, &c->trained, &warned, error) &&
            (warned || !validates || warn_of_few_rows(c, &c->held, &warned, error)));
}

static bool check_scenarios(const px_course *c, px_error *error)
{
    const size_t aims = c->settings->aim_count;
    const size_t most = px_min(PX_MOST_TRAINING_SCENARIOS, PX_MOST_GRUDGES / aims);
    return c->groups <= most / c->perturbations ||
           px_fail(error,
                   "--scenario and --perturb make %zu x %zu scenarios, and the limit%s is %zu; "
                   "give fewer",
                   c->groups, c->perturbations,
                   most < PX_MOST_TRAINING_SCENARIOS ? " for so many criteria" : "", most);
}

bool px_course_plan(px_course *course, const px_dataset *dataset, const px_mlp_settings *settings,
                    const px_monitor *monitor, px_error *error)
{
    const bool classifies = settings->topology.classifies;
    *course =
        (px_course){.dataset = dataset,
                    .settings = settings,
                    .monitor = monitor,
                    .cluster = dataset->data.cluster,
                    .groups = settings->groups ? settings->group_names->count : 1,
                    .perturbations = settings->perturbations ? settings->perturbations->count : 1,
                    .network_size = px_network_size(&settings->topology),
                    .loss_count = classifies ? 1 : px_output_count(&settings->topology),
                    .material = {.data = &dataset->data,
                                 .scaling = &dataset->encoding.scaling,
                                 .perturbations = settings->perturbations,
                                 .labels = classifies ? dataset->labels : NULL}};
    return check_scenarios(course, error) && weigh_rows(course, error) &&
           (classifies || standardise_targets(course, error)) && set_coefficients(course, error) &&
           divide_rows(course, error);
}

bool px_course_start(px_course *course, size_t pupils, double passes, px_compute *compute,
                     px_error *error)
{
    const double rows = (double)course->trained.count / (double)px_rank_count(course->cluster);
    const double work = passes * rows * (double)course->network_size;
    px_opencl *opencl =
        px_compute_choose(compute, (px_job){.core_seconds = work / WEIGHTS_PER_CORE_SECOND});
    course->host = (px_compute){.choice = PX_DEVICE_CPU, .simd = compute->simd};
    course->engine =
        px_mlp_engine_new(&course->settings->topology, pupils, opencl, compute->simd, error);
    return course->engine && px_mlp_load(course->engine, &course->material, error);
}

void px_course_draw(const px_course *course, size_t number, float *network)
{
    const px_mlp_settings *s = course->settings;
    px_draw_network(&s->topology, px_random_stream(px_mix(s->seed, PX_FOR_WEIGHTS), number),
                    network);
}

void px_course_free(px_course *course)
{
    px_mlp_engine_free(course->engine);
    px_scaling_free(&course->targets);
    px_arena_free(&course->arena);
}
