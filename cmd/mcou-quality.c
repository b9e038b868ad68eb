/* mcou-quality: measures fronts, by their hypervolume and their distance from the true front. */
#include "cli/app.h"
#include "mcou/quality/survey.h"
#include "mcou/quality/yardstick.h"

typedef struct {
    const char *reference, *true_front, *by;
    bool no_hypervolume;
} settings;

static bool declare_columns(px_writer *writer, const px_header *input, const px_survey *survey,
                            px_error *error)
{
    for (size_t i = 0; i < survey->by->count; i++)
        if (!px_writer_pass(writer, input, survey->by->items[i], error))
            return false;
    const char *names[PX_MOST_INDICATORS];
    for (size_t i = 0, count = px_survey_columns(survey, names); i < count; i++) {
        if (px_header_exact(&writer->header, names[i]) != PX_NONE)
            return px_fail_usage(error, "--by: \"%s\" is also a column of the result; rename it",
                                 names[i]);
        if (!px_writer_add(writer, names[i], error))
            return false;
    }
    return true;
}

static bool measure_and_write(px_app *app, px_survey *survey, px_error *error)
{
    PX_AUTO(px_matrix) results = {0};
    px_compute_begin(&app->compute);
    const bool measured = px_survey_measure(survey, &app->console.monitor, &results, error);
    px_compute_end(&app->compute);
    if (!measured)
        return false;
    if (survey->by->count == 0)
        return px_app_write(app, NULL, &results, error);

    const px_table *labels = &survey->labels;
    for (size_t i = 0, first = 0; i < labels->block_count; first += labels->blocks[i++].count) {
        const px_matrix own = px_matrix_view(&results, first, labels->blocks[i].count);
        if (!px_app_write(app, &labels->blocks[i], &own, error))
            return false;
    }
    return true;
}

static bool run(px_app *app, const void *context, px_error *error)
{
    const settings *s = context;
    if (s->no_hypervolume && s->reference)
        return px_fail_usage(error, "--reference would change nothing with --no-hypervolume");
    const px_reader_options plainly = {.monitor = &app->console.monitor};
    double reference[PX_MOST_CRITERIA];
    PX_AUTO(px_criteria) criteria = {0};
    PX_AUTO(px_columns) by = {0};
    PX_AUTO(px_matrix) truth = {0};
    PX_AUTO(px_survey) survey = {.criteria = &criteria,
                                 .by = &by,
                                 .hypervolume = !s->no_hypervolume,
                                 .reference = s->reference ? reference : NULL,
                                 .truth = &truth};
    app->compute.choice = PX_DEVICE_CPU;
    const px_header *header = px_app_open_input(app, error);
    if (!header || !px_criteria_find(&criteria, header, &app->criteria, error) ||
        !px_criteria_require(&criteria, header, error) ||
        (s->by && !px_header_select(header, s->by, &by, error)) ||
        (s->reference && !px_reference_parse(s->reference, &criteria, reference, error)) ||
        (s->true_front &&
         !px_true_front_load(s->true_front, &plainly, header, &criteria, &truth, error)) ||
        !declare_columns(&app->writer, header, &survey, error))
        return false;

    for (px_rows rows; px_app_read(app, &rows, error);) {
        if (rows.count == 0)
            return measure_and_write(app, &survey, error);
        if (!px_survey_add(&survey, &rows, error))
            return false;
    }
    return false;
}

int main(int argc, char **argv)
{
    settings s = {0};
    const px_option options[] = {
        {0, "reference", "R,...",
         "measure the hypervolume up to this point (default: a little beyond the fronts)",
         .text = &s.reference},
        {0, "true-front", "FILE", "add IGD+ and epsilon, the distances from the points in FILE",
         .text = &s.true_front},
        {0, "by", "COLS", "measure each group of rows that agree in COLS", .text = &s.by},
        {0, "no-hypervolume", NULL, "leave out the hypervolume, which is slow for many criteria",
         .flag = &s.no_hypervolume},
        {0}};
    const px_tool tool = {
        .name = "mcou-quality",
        .operands = "[FILE]...",
        .summary = "Measure a front: its hypervolume, and how far it is from the true front.",
        .example = "mcou-quality --by generation history.csv | mcou-plot",
        .takes = PX_TAKES_CRITERIA | PX_TAKES_WHERE | PX_TAKES_DIALECT | PX_TAKES_SOURCE |
                 PX_TAKES_EXCEL,
        .options = options,
        .run = run,
        .settings = &s};
    return px_tool_main(&tool, argc, argv);
}
