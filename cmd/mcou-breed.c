/* mcou-breed: writes the offspring of a judged population. */
#include "cli/app.h"
#include "mcou/evolution/breed.h"
#include "mcou/population.h"

typedef struct {
    uint64_t count;
} settings;

typedef struct {
    px_matrix variables;
    px_matrix scores, fitness; /* the input has one of them, or both */
} parents;

static void parents_free(parents *p)
{
    px_matrix_free(&p->variables);
    px_matrix_free(&p->scores);
    px_matrix_free(&p->fitness);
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
    const bool has_fitness = fitness_column != PX_NONE && !px_criteria_are_chosen(&app->criteria);
    if (!has_fitness && !px_criteria_require(&criteria, header, error))
        return false;

    for (px_rows rows; px_app_read(app, &rows, error);) {
        if (rows.count == 0)
            return true;
        if (app->rows > INT32_MAX)
            return px_fail(error, "%s: more than %d rows", rows.file, INT32_MAX);
        if (!px_read_factors(&rows, variables, &columns, PX_MUST_FIT, &block, error) ||
            !px_matrix_append(&p->variables, &block, error) ||
            (has_fitness && !(px_rows_numbers(&rows, &fitness, &block, error) &&
                              px_matrix_append(&p->fitness, &block, error))) ||
            (criteria.count > 0 && !(px_criteria_read(&criteria, &rows, &block, error) &&
                                     px_matrix_append(&p->scores, &block, error))))
            return false;
    }
    return false;
}

static bool breed(px_app *app, const px_factors *variables, parents *p, size_t count,
                  px_matrix *children, px_error *error)
{
    if (p->fitness.rows == 0 &&
        !(px_matrix_resize(&p->fitness, p->scores.rows, 1, error) &&
          px_assess_fitness(&p->scores, &app->compute, p->fitness.values, error)))
        return false;
    const px_breeding breeding = {
        .variables = variables,
        .parents = {&p->variables, p->scores.rows > 0 ? &p->scores : NULL, p->fitness.values},
        .seed = app->seed};
    return px_breed(&breeding, count, children, NULL, error);
}

static bool run(px_app *app, const void *context, px_error *error)
{
    const settings *s = context;
    PX_AUTO(px_problem) problem = {0};
    PX_AUTO(parents) p = {0};
    PX_AUTO(px_matrix) children = {0};
    if (!px_app_load_problem(app, &problem, error) ||
        !read_parents(app, &problem.variables, &p, error) ||
        !px_declare_factors(&app->writer, &problem.variables, error))
        return false;
    if (p.variables.rows == 0)
        return s->count == 0 || px_fail(error, "%s: a header but no rows, so there are no parents",
                                        px_reader_header(app->reader)->file);

    px_compute_begin(&app->compute);
    const bool bred = breed(app, &problem.variables, &p, s->count > 0 ? s->count : p.variables.rows,
                            &children, error);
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
