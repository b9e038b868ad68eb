/* mcou-sample: writes a population or a set of scenarios. */
#include "cli/app.h"
#include "mcou/population.h"
#include "mcou/sample.h"
#include "table/number.h"

enum { VALUES_AT_ONCE = 1 << 16 };

typedef struct {
    uint64_t count;
    bool uncertain;
    int method;
} settings;

/* NAME=LO:HI. The name may hold either sign, as in gain:red=0.9:1.1. */
static bool add_range(px_problem *problem, const char *operand, px_error *error)
{
    const char *equals = strrchr(operand, '='), *colon = equals ? strchr(equals, ':') : NULL;
    double low, high;
    if (!colon || equals == operand ||
        px_parse_number((px_span){equals + 1, (size_t)(colon - equals - 1)}, &low) != PX_NUMBER ||
        px_parse_number(px_span_of(colon + 1), &high) != PX_NUMBER)
        return px_fail(error, "not a range NAME=LO:HI; a problem file goes after -p");

    px_factor factor = {
        .name = px_arena_format(&problem->arena, "%.*s", (int)(equals - operand), operand)};
    if (!px_arena_check(&problem->arena, error))
        return false;
    for (size_t i = 0; i < problem->variables.count; i++)
        if (strcmp(problem->variables.items[i].name, factor.name) == 0)
            return px_fail(error, "this name has a range already");
    return px_factor_set_range(&factor, low, high, false, error) &&
           px_factors_add(&problem->variables, &factor, error);
}

static bool load_factors(px_app *app, const settings *s, px_problem *problem,
                         const px_factors **factors, px_error *error)
{
    const bool has_problem = px_problem_is_given(&app->problem);
    *factors = has_problem && s->uncertain ? &problem->uncertain : &problem->variables;
    if (has_problem == (app->operands.count > 0) ||
        (!has_problem && app->problem.definitions.count > 0))
        return px_fail_usage(error, "give either a problem, with -p or -e, or ranges NAME=LO:HI");
    if (has_problem)
        return px_problem_load(problem, &app->problem, error) &&
               ((*factors)->count > 0 || px_fail(error, "%s declares no %s", problem->file,
                                                 s->uncertain ? "uncertain factor" : "var"));

    for (size_t i = 0; i < app->operands.count; i++) {
        if (!add_range(problem, app->operands.items[i], error)) {
            px_blame_usage(error);
            return px_fail_within(error,
                                  "%s: ", px_excerpt_of(px_span_of(app->operands.items[i])).text);
        }
    }
    return true;
}

static bool run(px_app *app, const void *context, px_error *error)
{
    const settings *s = context;
    const px_factors *factors;
    PX_AUTO(px_problem) problem = {0};
    PX_AUTO(px_sampler) sampler = {0};
    PX_AUTO(px_matrix) points = {0};
    if (!load_factors(app, s, &problem, &factors, error))
        return false;
    if (s->count == 0 && s->method != PX_CORNERS)
        return px_fail_usage(error, "how many rows? Give -n N");
    if (!px_sampler_start(&sampler, factors, (px_sampling)s->method, s->count, app->seed, error) ||
        !px_declare_factors(&app->writer, factors, error))
        return false;
    if (sampler.count < s->count)
        px_tell(&app->console.monitor, PX_NOTE, "writing %zu row%s: %s", sampler.count,
                px_plural(sampler.count),
                s->method == PX_GRID ? "the largest even grid within -n" : "all the corners");

    const size_t step = px_divide_up(VALUES_AT_ONCE, factors->count);
    for (; app->rows < sampler.count; app->rows += points.rows) {
        px_progress(&app->console.monitor, (double)app->rows / (double)sampler.count, "%zu rows",
                    app->rows);
        px_compute_begin(&app->compute);
        const bool drawn = px_sampler_draw(&sampler, app->rows,
                                           px_min(step, sampler.count - app->rows), &points, error);
        px_compute_end(&app->compute);
        if (!drawn || !px_app_write(app, NULL, &points, error))
            return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    settings s = {.method = PX_SOBOL};
    const px_option options[] = {
        {'n', "count", "N", "write N rows", .count = &s.count, .least = 1,
         .most = PX_LARGEST_SAMPLE},
        {0, "uncertain", NULL, "sample the uncertain factors, not the variables",
         .flag = &s.uncertain},
        {0, "method", NULL, "how to spread the rows (default: sobol); corners needs no -n",
         .choice = &s.method, .choices = px_sampling_names},
        {0}};
    const px_tool tool = {
        .name = "mcou-sample",
        .operands = "[NAME=LO:HI]...",
        .summary = "Write a population or a set of scenarios, from a problem or from ranges.",
        .example = "mcou-sample -n 1000 load=900:1100 wind=0:40 > z.csv",
        .takes = PX_TAKES_PROBLEM | PX_TAKES_SEED | PX_TAKES_EXCEL,
        .options = options,
        .run = run,
        .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
