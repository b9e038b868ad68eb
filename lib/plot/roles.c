#include "plot/roles.h"

static bool find_role(const px_header *header, const char *name, size_t *column, px_error *error)
{
    *column = PX_NONE;
    return !name || px_header_find(header, px_span_of(name), column, error);
}

static bool has_role(const px_roles *r, size_t column)
{
    return column == r->x || column == r->colour || column == r->facet;
}

/* The criteria; or failing those, the columns of numbers. */
static bool choose_default_ys(const px_scene *s, const px_criteria *criteria, px_roles *r,
                              px_error *error)
{
    for (size_t j = 0; j < criteria->count; j++)
        if (!has_role(r, criteria->columns.items[j]) &&
            !px_columns_add(&r->ys, criteria->columns.items[j], error))
            return false;
    if (r->ys.count > 0)
        return true;

    const size_t wanted = s->kind == PX_PARALLEL ? PX_MOST_PLOTTED_COLUMNS - 1
                          : r->x == PX_NONE      ? 2
                                                 : 1;
    for (size_t column = 0; column < s->header->count && r->ys.count < wanted; column++)
        if (!has_role(r, column) && px_column_is_named(s->header, column) &&
            px_column_is_numeric(s->table, column) && !px_columns_add(&r->ys, column, error))
            return false;
    return r->ys.count > 0 || px_fail(error, "%s: no column of numbers to plot", s->header->file);
}

/* How many columns name the groups, if mcou-quality --by wrote the table; else 0. */
static size_t count_group_columns(const px_header *header)
{
    const size_t points = px_header_exact(header, "points");
    return points != PX_NONE && px_header_exact(header, "front") == points + 1 ? points : 0;
}

/* The last of the first `count` columns that has no role yet, or PX_NONE. */
static size_t last_without_role(const px_roles *r, size_t count)
{
    while (count > 0 && has_role(r, count - 1))
        count--;
    return count > 0 ? count - 1 : PX_NONE;
}

/* Such a table is a study of convergence, or a comparison: its groups go across. */
static void lay_out_grades(px_scene *s, px_roles *r)
{
    const size_t keys = count_group_columns(s->header);
    const size_t generation = px_header_exact(s->header, "generation");
    if (keys == 0 || s->kind == PX_PARALLEL || (r->x != PX_NONE && r->x >= keys))
        return;
    if (r->x == PX_NONE)
        r->x =
            generation < keys && !has_role(r, generation) ? generation : last_without_role(r, keys);
    r->graded = r->x != PX_NONE;
    if (r->colour == PX_NONE)
        r->colour = last_without_role(r, keys);
    r->apart = r->graded && r->ys.count <= PX_LENGTH(s->views);
    if (r->graded && s->kind == PX_ANY_KIND && last_without_role(r, keys) == PX_NONE &&
        px_column_is_numeric(s->table, r->x))
        s->kind = PX_LINE;
}

bool px_roles_choose(px_scene *s, const px_criteria *criteria, px_roles *r, px_error *error)
{
    const px_chart *chart = s->chart;
    if (!find_role(s->header, chart->x, &r->x, error) ||
        !find_role(s->header, chart->colour, &r->colour, error) ||
        !find_role(s->header, chart->facet, &r->facet, error) ||
        !(chart->y ? px_header_select(s->header, chart->y, &r->ys, error)
                   : choose_default_ys(s, criteria, r, error)))
        return false;
    lay_out_grades(s, r);
    const bool unguided = r->x == PX_NONE && !chart->y;
    if (s->kind == PX_ANY_KIND)
        s->kind = unguided && r->ys.count >= 4 ? PX_PARALLEL : PX_SCATTER;
    r->pairs = unguided && s->kind == PX_SCATTER && r->ys.count == 3;
    if (unguided && !r->pairs && r->ys.count >= 2) {
        r->x = r->ys.items[0];
        memmove(r->ys.items, r->ys.items + 1, --r->ys.count * sizeof *r->ys.items);
    }
    if (r->ys.count + (r->x != PX_NONE) > PX_MOST_PLOTTED_COLUMNS)
        return px_fail(error, "more than %d columns to plot; choose some with -y",
                       PX_MOST_PLOTTED_COLUMNS);
    return s->kind != PX_PARALLEL || r->ys.count + (r->x != PX_NONE) >= 2 ||
           px_fail_usage(error, "parallel axes need two columns or more; give them with -y");
}

void px_roles_free(px_roles *r)
{
    px_columns_free(&r->ys);
}
