#include "learn/data/roles.h"

typedef enum { FREE, CHOSEN, IGNORED, WEIGHT, TARGET } role;

typedef struct {
    const px_header *header;
    const px_data_choice *choice;
    role *roles;
    px_error *error;
} casting;

/* pandas calls a column of row labels "Unnamed: 0" once it has read and written it again. */
static bool is_bookkeeping(const char *name)
{
    const px_span span = px_span_of(name);
    return px_name_direction(name) != PX_NO_DIRECTION || strchr(name, '@') ||
           px_span_is(span, "violation") || px_span_is(span, "candidate") ||
           px_span_is(span, "scenario") || px_span_starts(span, "Unnamed: ");
}

static bool cast_list(const casting *c, const char *list, role given)
{
    PX_AUTO(px_columns) columns = {0};
    if (list && !px_header_select(c->header, list, &columns, c->error))
        return false;
    for (size_t i = 0; i < columns.count; i++)
        c->roles[columns.items[i]] = given;
    return true;
}

static bool cast_weight(const casting *c, size_t *weight)
{
    if (!c->choice->weight)
        return true;
    if (!px_header_find(c->header, px_span_of(c->choice->weight), weight, c->error))
        return false;
    c->roles[*weight] = WEIGHT;
    return true;
}

/* It comes before the targets, so that it is not taken for the last column. */
static bool cast_cohort(const casting *c, size_t *column)
{
    if (!c->choice->cohort)
        return true;
    if (!px_header_find(c->header, px_span_of(c->choice->cohort), column, c->error))
        return false;
    if (c->roles[*column] == FREE)
        c->roles[*column] = IGNORED;
    return true;
}

/* The last column that has a name and no other use, or PX_NONE. */
static size_t last_column(const casting *c)
{
    for (size_t column = c->header->count; column-- > 0;)
        if (c->roles[column] <= CHOSEN && *px_header_name(c->header, column))
            return column;
    return PX_NONE;
}

static bool find_targets(const casting *c, px_column_roles *roles)
{
    const px_data_choice *choice = c->choice;
    if (choice->target && choice->targets == PX_SEVERAL_TARGETS)
        return px_header_select(c->header, choice->target, &roles->targets, c->error);
    size_t column = last_column(c);
    if (choice->target)
        return px_header_find(c->header, px_span_of(choice->target), &column, c->error) &&
               px_columns_add(&roles->targets, column, c->error);

    if (!px_predicts_target(choice->targets)) {
        roles->suspect = column != PX_NONE && c->roles[column] == FREE ? column : PX_NONE;
        return true;
    }
    if (column == PX_NONE)
        return px_fail(c->error, "%s: no column is left for the target; name it with -y",
                       c->header->file);
    if (c->roles[column] == CHOSEN)
        return px_fail_usage(c->error,
                             "-x selects \"%s\", which as the last column is the target; name the "
                             "target with -y",
                             px_column_excerpt(c->header, column).text);
    return px_columns_add(&roles->targets, column, c->error);
}

static bool cast_targets(const casting *c, const px_columns *targets)
{
    for (size_t i = 0; i < targets->count; i++) {
        const size_t column = targets->items[i];
        if (c->roles[column] == WEIGHT)
            return px_fail_usage(c->error, "\"%s\" cannot be both the target and the weight",
                                 px_column_excerpt(c->header, column).text);
        c->roles[column] = TARGET;
    }
    return true;
}

/* It comes last, since it may have another use as well. */
static bool cast_scenario(const casting *c, size_t *column, const px_monitor *monitor)
{
    if (!c->choice->scenario)
        return true;
    if (!px_header_find(c->header, px_span_of(c->choice->scenario), column, c->error))
        return false;
    if (c->roles[*column] == TARGET && !c->choice->target)
        px_tell(monitor, PX_NOTE,
                "%s: \"%s\" gives the scenarios, and as the last column is the target too; -y "
                "names another",
                c->header->file, px_column_excerpt(c->header, *column).text);
    if (c->roles[*column] <= CHOSEN)
        c->roles[*column] = IGNORED;
    return true;
}

static bool list_features(const casting *c, px_columns *features, const px_monitor *monitor)
{
    enum { LISTED = 4 };
    PX_AUTO(px_text) passed = {0};
    for (size_t column = 0, count = 0; column < c->header->count; column++) {
        const char *name = px_header_name(c->header, column);
        if (!*name || c->roles[column] != (c->choice->features ? CHOSEN : FREE))
            continue;
        if (c->choice->features || !is_bookkeeping(name)) {
            if (!px_columns_add(features, column, c->error))
                return false;
        } else if (count++ <= LISTED) {
            px_text_format(&passed, "%s%s", count > 1 ? ", " : "",
                           count <= LISTED ? px_column_excerpt(c->header, column).text : "...");
        }
    }
    if (passed.length > 0)
        px_tell(monitor, PX_NOTE, "%s: not taken as features, unless -x names them: %s",
                c->header->file, passed.bytes);
    return px_text_check(&passed, c->error) &&
           (features->count > 0 ||
            px_fail(c->error, "%s: no column is left as a feature; see -x, -y and --ignore",
                    c->header->file));
}

bool px_column_roles_choose(px_column_roles *roles, const px_reader *reader,
                            const px_data_choice *choice, const px_monitor *monitor,
                            px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    const px_header *header = px_reader_header(reader);
    const casting c = {header, choice, PX_NEW(&scratch, role, header->count), error};
    roles->weight = roles->scenario = roles->cohort = roles->suspect = PX_NONE;
    if (!px_arena_check(&scratch, error))
        return false;
    if (px_reader_source_column(reader) != PX_NONE)
        c.roles[px_reader_source_column(reader)] = IGNORED;
    if (!cast_list(&c, choice->features, CHOSEN) || !cast_list(&c, choice->ignore, IGNORED) ||
        !cast_weight(&c, &roles->weight) || !cast_cohort(&c, &roles->cohort) ||
        !find_targets(&c, roles) || !cast_targets(&c, &roles->targets) ||
        !cast_scenario(&c, &roles->scenario, monitor) ||
        !list_features(&c, &roles->features, monitor))
        return false;
    if (roles->features.count == 1 && roles->features.items[0] == roles->suspect)
        roles->suspect = PX_NONE;
    return true;
}

void px_column_roles_free(px_column_roles *roles)
{
    px_columns_free(&roles->features);
    px_columns_free(&roles->targets);
}
