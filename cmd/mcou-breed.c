/* mcou-breed: writes the offspring of a judged population. */
#include "cli/app.h"
#include "mcou/evolution/breed.h"
#include "mcou/population.h"

typedef struct {
    uint64_t count;
} settings;

typedef struct {
    px_matrix variables;
    px_matrix merits; /* their scores; or one column, if the input has their fitness */
    bool has_fitness;
} parents;

static void parents_free(parents *p)
{
    px_matrix_free(&p->variables);
    px_matrix_free(&p->merits);
}

static bool read_parents(px_app *app, const px_factors *variables, parents *p, px_error *error)
{
    PX_AUTO(px_columns) columns = {0};
    PX_AUTO(px_criteria) criteria = {0};
    PX_AUTO(px_matrix) block = {0};
    const px_header *header = px_app_open_input(app, error);
    if (!header || !px_find_factors(header, variables, &columns, error) ||
        !px_criteria_find(&criteria, header, &app->criteria, error))
        return false;
    size_t fitness_column = px_header_exact(header, "fitness");
    const px_columns fitness = {.items = &fitness_column, .count = 1};
    p->has_fitness = fitness_column != PX_NONE &&
                     app->criteria.minimize.count + app->criteria.maximize.count == 0;
    if (!p->has_fitness && !px_criteria_require(&criteria, header, error))
        return false;

    for (px_rows rows; px_app_read(app, &rows, error);) {
        if (rows.count == 0)
            return true;
        if (app->rows > INT32_MAX)
            return px_fail(error, "%s: more than %d rows", rows.file, INT32_MAX);
        if (!px_read_factors(&rows, variables, &columns, PX_MUST_FIT, &block, error) ||
            !px_matrix_append(&p->variables, &block, error) ||
            !(p->has_fitness ? px_rows_numbers(&rows, &fitness, &block, error)
                             : px_criteria_read(&criteria, &rows, &block, error)) ||
            !px_matrix_append(&p->merits, &block, error))
            return false;
    }
    return false;
}

static bool run(px_app *app, const void *context, px_error *error)
{
    const settings *s = context;
    PX_AUTO(px_problem) problem = {0};
    PX_AUTO(parents) p = {0};
    PX_AUTO(px_matrix) fitness = {0}, children = {0};
    if (!px_app_load_problem(app, &problem, error) ||
        !read_parents(app, &problem.variables, &p, error) ||
        !px_declare_factors(&app->writer, &problem.variables, error) ||
        !px_matrix_resize(&fitness, p.variables.rows, 1, error))
        return false;
    if (p.variables.rows == 0)
        return s->count == 0 || px_fail(error, "%s: a header but no rows, so there are no parents",
                                        px_reader_header(app->reader)->file);

    px_compute_begin(&app->compute);
    const bool bred =
        (p.has_fitness || px_assess_fitness(&p.merits, &app->compute, fitness.values, error)) &&
        px_breed(&problem.variables, &p.variables, p.has_fitness ? p.merits.values : fitness.values,
                 s->count > 0 ? s->count : p.variables.rows, app->seed, &children, error);
    px_compute_end(&app->compute);
    return bred && px_app_write(app, NULL, &children, error);
}

int main(int argc, char **argv)
{
    settings s = {0};
    const px_option options[] = {{'n', "count", "N",
                                  "write N offspring (default: as many as there are parents)",
                                  .count = &s.count, .least = 1, .most = INT32_MAX},
                                 {0}};
    const px_tool tool = {
        .name = "mcou-breed",
        .operands = "[FILE]...",
        .summary = "Write the variables of offspring, bred from the fitter of the rows read.",
        .example = "mcou-breed -p quadratic.mcou parents.csv > children.csv",
        .takes = PX_TAKES_PROBLEM | PX_TAKES_CRITERIA | PX_TAKES_DIALECT | PX_TAKES_DEVICE |
                 PX_TAKES_SEED | PX_TAKES_EXCEL,
        .options = options,
        .run = run,
        .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
