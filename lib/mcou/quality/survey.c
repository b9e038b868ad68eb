#include "mcou/quality/survey.h"

#include "mcou/dominance/dominance.h"
#include "mcou/quality/distance.h"
#include "mcou/quality/hypervolume.h"
#include "mcou/quality/yardstick.h"

#include <stdlib.h>

typedef struct px_survey_group {
    px_matrix scores; /* of its rows, until the front has been found */
    size_t points;
    px_front front;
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
    s->groups[s->group_count++] = (group){.scores.columns = s->criteria->count + 1};
    return true;
}

/* Adds a run of the block's rows. Those that do not count are sifted out with the dominated. */
static bool add_points(px_survey *s, size_t first, size_t count, group *g, px_error *error)
{
    const px_matrix run = px_matrix_view(&s->block, first, count);
    size_t counts[PX_IS_INCOMPLETE + 1] = {0};
    for (size_t row = 0; row < count; row++)
        counts[px_standing_of(&run, row)]++;
    g->points += counts[PX_IS_FEASIBLE];
    s->infeasible += counts[PX_IS_INFEASIBLE];
    s->incomplete += counts[PX_IS_INCOMPLETE];
    s->offered += count;
    return px_matrix_append(&g->scores, &run, error);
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

    for (size_t row = 0, end; row < rows->count; row = end) {
        for (end = row + 1; end < rows->count && numbers[end] == numbers[row];)
            end++;
        opens_group[row] = numbers[row] == survey->group_count;
        if ((opens_group[row] && !add_group(survey, error)) ||
            !add_points(survey, row, end - row, &survey->groups[numbers[row]], error))
            return false;
    }
    px_rows_keep(rows, opens_group);
    return !grouped || px_table_append(&survey->labels, rows, error);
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

static bool choose_reference(const px_survey *s, const px_monitor *monitor, double *reference,
                             px_error *error)
{
    px_limits extents[PX_MOST_CRITERIA];
    for (size_t j = 0; j < s->criteria->count; j++) {
        extents[j] = PX_NO_LIMITS;
        for (const group *g = s->groups; g < s->groups + s->group_count; g++)
            px_limits_widen(&extents[j], &g->front.points, j);
    }
    return px_reference_choose(extents, s->criteria, monitor, reference, error);
}

static bool settle_reference(const px_survey *s, const px_monitor *monitor, double *reference,
                             px_error *error)
{
    const size_t criteria = s->criteria->count;
    if (s->reference)
        memcpy(reference, s->reference, criteria * sizeof *reference);
    else if (!choose_reference(s, monitor, reference, error))
        return false;
    size_t outside = 0;
    for (const group *g = s->groups; g < s->groups + s->group_count; g++)
        for (size_t i = 0; i < g->front.points.rows; i++)
            outside += !px_beats_reference(px_row(&g->front.points, i), reference, criteria);
    if (outside > 0)
        px_tell(monitor, PX_NOTE,
                "%zu row%s of the front%s count%s for nothing in the hypervolume: a row must be "
                "better than the reference in every criterion",
                outside, px_plural(outside), px_plural(s->group_count), outside == 1 ? "s" : "");
    return true;
}

static bool measure_group(const px_survey *s, const group *g, const double *reference,
                          const px_monitor *monitor, double *result, px_error *error)
{
    const px_front *front = &g->front;
    *result++ = (double)g->points;
    *result++ = (double)front->rows;
    if (s->hypervolume && !px_hypervolume(front, reference, monitor, result++, error))
        return false;
    if (s->truth->rows == 0)
        return true;
    px_shortfall shortfall;
    if (!px_measure_shortfall(&front->points, s->truth, &shortfall, error))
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

bool px_survey_measure(px_survey *survey, const px_monitor *monitor, px_matrix *results,
                       px_error *error)
{
    const char *names[PX_MOST_INDICATORS];
    double reference[PX_MOST_CRITERIA];
    if (!report_rows(survey, monitor, error) ||
        (survey->group_count == 0 && survey->by->count == 0 && !add_group(survey, error)) ||
        !px_matrix_resize(results, survey->group_count, px_survey_columns(survey, names), error))
        return false;

    for (size_t i = 0; i < survey->group_count; i++) {
        show_group(survey, i, "finding", monitor);
        group *g = &survey->groups[i];
        if (!px_front_make(&g->front, &g->scores, error))
            return false;
        px_matrix_free(&g->scores);
    }
    if (survey->hypervolume && survey->offered > 0 &&
        !settle_reference(survey, monitor, reference, error))
        return false;
    for (size_t i = 0; i < survey->group_count; i++) {
        show_group(survey, i, "measuring", monitor);
        if (!measure_group(survey, &survey->groups[i], reference, monitor, px_row(results, i),
                           error))
            return false;
    }
    return true;
}

void px_survey_free(px_survey *survey)
{
    for (size_t i = 0; i < survey->group_count; i++) {
        px_matrix_free(&survey->groups[i].scores);
        px_front_free(&survey->groups[i].front);
    }
    free(survey->groups);
    px_table_free(&survey->labels);
    px_names_free(&survey->group_names);
    px_matrix_free(&survey->block);
}
