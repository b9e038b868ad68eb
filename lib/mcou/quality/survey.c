#include "mcou/quality/survey.h"

#include "mcou/dominance/dominance.h"
#include "mcou/quality/distance.h"
#include "mcou/quality/hypervolume.h"
#include "mcou/quality/yardstick.h"

#include <stdlib.h>

typedef struct px_survey_group {
    px_matrix scores; /* of the feasible, complete rows, until the front has been found */
    size_t points;
    size_t first, front; /* its rows among those of all fronts */
} group;

size_t px_survey_columns(const px_survey *survey, const char *names[PX_MOST_INDICATORS])
{
    size_t count = 0;
    names[count++] = "points";
    names[count++] = "front";
    if (survey->hypervolume)
        names[count++] = "max:hypervolume";
    if (survey->truth->rows > 0) {
        names[count++] = "min:igd_plus";
        names[count++] = "min:epsilon";
    }
    return count;
}

static bool add_group(px_survey *s, px_error *error)
{
    if (!PX_RESERVE(s->groups, s->group_capacity, s->group_count + 1))
        return px_fail_memory(error);
    s->groups[s->group_count++] = (group){0};
    return true;
}

static bool add_point(px_survey *s, size_t row, group *g, px_error *error)
{
    const px_standing standing = px_standing_of(&s->block, row);
    const px_matrix score = px_matrix_view(&s->block, row, 1);
    s->offered++;
    s->infeasible += standing == PX_IS_INFEASIBLE;
    s->incomplete += standing == PX_IS_INCOMPLETE;
    return standing != PX_IS_FEASIBLE || px_matrix_append(&g->scores, &score, error);
}

bool px_survey_add(px_survey *survey, px_rows *rows, px_error *error)
{
    const bool grouped = survey->by->count > 0;
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *numbers = PX_NEW(&scratch, uint32_t, rows->count);
    bool *opens_group = PX_NEW(&scratch, bool, rows->count);
    if (rows->count > INT32_MAX - survey->offered)
        return px_fail(error, "%s: more than %d rows", rows->file, INT32_MAX);
    if (!px_arena_check(&scratch, error) ||
        !px_criteria_read(survey->criteria, rows, &survey->block, error) ||
        (grouped && !px_rows_group(rows, survey->by, &survey->group_names, numbers, error)))
        return false;

    for (size_t row = 0; row < rows->count; row++) {
        opens_group[row] = numbers[row] == survey->group_count;
        if ((opens_group[row] && !add_group(survey, error)) ||
            !add_point(survey, row, &survey->groups[numbers[row]], error))
            return false;
    }
    px_rows_keep(rows, opens_group);
    return !grouped || px_table_append(&survey->labels, rows, error);
}

/* Appends the criteria of the group's front to `fronts`, and lets go of its other rows. */
static bool collect_front(group *g, px_compute *compute, px_matrix *fronts, px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    bool *on_front = PX_NEW(&scratch, bool, g->scores.rows);
    g->points = g->scores.rows;
    g->first = fronts->rows;
    if (!px_arena_check(&scratch, error) ||
        (g->points > 0 && !px_find_front(&g->scores, compute, on_front, error)))
        return false;
    px_matrix_keep(&g->scores, on_front);
    g->front = g->scores.rows;
    if (!px_matrix_resize(fronts, g->first + g->front, fronts->columns, error))
        return false;
    for (size_t i = 0; i < g->front; i++)
        for (size_t j = 0; j < fronts->columns; j++)
            px_row(fronts, g->first + i)[j] = px_row(&g->scores, i)[j];
    px_matrix_free(&g->scores);
    return true;
}

static bool report_rows(const px_survey *s, const px_monitor *monitor, px_error *error)
{
    if (s->incomplete > 0)
        px_tell(monitor, PX_NOTE, "left out %zu of %zu row%s, with a criterion missing",
                s->incomplete, s->offered, px_plural(s->offered));
    if (s->offered > 0 && s->infeasible + s->incomplete == s->offered)
        return px_fail_infeasible(
            error, "no feasible row among %zu; mcou-pareto --rank shows which come nearest",
            s->offered);
    if (s->infeasible > 0)
        px_tell(monitor, PX_NOTE, "left out %zu of %zu rows, as infeasible", s->infeasible,
                s->offered);
    return true;
}

static bool settle_reference(const px_survey *s, const px_matrix *fronts, const px_monitor *monitor,
                             double *reference, px_error *error)
{
    if (s->reference)
        memcpy(reference, s->reference, fronts->columns * sizeof *reference);
    else if (!px_reference_choose(fronts, s->criteria, monitor, reference, error))
        return false;
    size_t outside = 0;
    for (size_t i = 0; i < fronts->rows; i++)
        outside += !px_beats_reference(px_row(fronts, i), reference, fronts->columns);
    if (outside > 0)
        px_tell(monitor, PX_NOTE,
                "%zu row%s of the front%s count%s for nothing in the hypervolume: a row must be "
                "better than the reference in every criterion",
                outside, px_plural(outside), px_plural(s->group_count), outside == 1 ? "s" : "");
    return true;
}

static bool measure_group(const px_survey *s, const group *g, const px_matrix *fronts,
                          const double *reference, const px_monitor *monitor, double *result,
                          px_error *error)
{
    const px_matrix front = px_matrix_view(fronts, g->first, g->front);
    *result++ = (double)g->points;
    *result++ = (double)g->front;
    if (s->hypervolume && !px_hypervolume(&front, reference, monitor, result++, error))
        return false;
    if (s->truth->rows == 0)
        return true;
    px_shortfall shortfall;
    if (!px_measure_shortfall(&front, s->truth, &shortfall, error))
        return false;
    *result++ = shortfall.igd_plus;
    *result = shortfall.epsilon + 0.0; /* never -0 */
    return true;
}

static void show_group(const px_survey *s, size_t number, const char *doing,
                       const px_monitor *monitor)
{
    px_progress(monitor, s->group_count > 1 ? (double)number / (double)s->group_count : NAN,
                "%s front %zu of %zu", doing, number + 1, s->group_count);
}

bool px_survey_measure(px_survey *survey, px_compute *compute, px_matrix *results, px_error *error)
{
    const px_monitor *monitor = compute->monitor;
    const char *names[PX_MOST_INDICATORS];
    double reference[PX_MOST_CRITERIA];
    PX_AUTO(px_matrix) fronts = {.columns = survey->criteria->count};
    if (!report_rows(survey, monitor, error) ||
        (survey->group_count == 0 && survey->by->count == 0 && !add_group(survey, error)) ||
        !px_matrix_resize(results, survey->group_count, px_survey_columns(survey, names), error))
        return false;

    for (size_t i = 0; i < survey->group_count; i++) {
        show_group(survey, i, "finding", monitor);
        if (!collect_front(&survey->groups[i], compute, &fronts, error))
            return false;
    }
    if (survey->hypervolume && fronts.rows > 0 &&
        !settle_reference(survey, &fronts, monitor, reference, error))
        return false;
    for (size_t i = 0; i < survey->group_count; i++) {
        show_group(survey, i, "measuring", monitor);
        if (!measure_group(survey, &survey->groups[i], &fronts, reference, monitor,
                           px_row(results, i), error))
            return false;
    }
    return true;
}

void px_survey_free(px_survey *survey)
{
    for (size_t i = 0; i < survey->group_count; i++)
        px_matrix_free(&survey->groups[i].scores);
    free(survey->groups);
    px_table_free(&survey->labels);
    px_names_free(&survey->group_names);
    px_matrix_free(&survey->block);
}
