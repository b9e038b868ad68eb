#include "mcou/ledger/roles.h"

#include "mcou/judge/agenda.h"

static bool adopt_criterion(px_roles *r, size_t column, px_direction direction, px_error *error)
{
    px_goal goal = {.name = px_bare_name(px_header_name(r->header, column)),
                    .place = r->header->file,
                    .measure = r->problem.measure,
                    .direction = direction};
    return px_column_node(&r->scope, column, &goal.node, error) &&
           px_goals_add(&r->problem.criteria, &goal, error);
}

static bool adopt_violation(px_roles *r, size_t column, px_error *error)
{
    px_goal goal = {.place = r->header->file};
    if (!px_column_node(&r->scope, column, &goal.node, error))
        return false;
    goal.margin.excess = goal.margin.slack = goal.node;
    return px_goals_add(&r->problem.constraints, &goal, error);
}

/* Formulas for criteria take the place of the header's, just as --min and --max do. */
static bool adopt_goals(px_roles *r, const px_criteria_choice *choice, px_error *error)
{
    PX_AUTO(px_criteria) found = {0};
    if (!px_criteria_find(&found, r->header, choice, error))
        return false;
    const bool chosen = choice->minimize.count + choice->maximize.count > 0;
    const size_t adopted = chosen || r->problem.criteria.count == 0 ? found.count : 0;
    for (size_t j = 0; j < adopted; j++)
        if (!adopt_criterion(r, found.columns.items[j], found.directions[j], error))
            return false;
    const size_t violation = found.columns.items[found.count];
    return (violation == PX_NONE || adopt_violation(r, violation, error)) &&
           px_graph_check(&r->problem.graph, error) &&
           (r->problem.criteria.count + r->problem.constraints.count > 0 ||
            px_criteria_require(&found, r->header, error));
}

static bool is_among(const px_roles *r, size_t column, const px_factors *factors)
{
    for (size_t j = 0; j < factors->count; j++)
        if (px_header_lookup(r->header, px_span_of(factors->items[j].name)) == column)
            return true;
    return false;
}

static bool is_criterion(const px_roles *r, size_t column)
{
    for (size_t j = 0; j < r->problem.criteria.count; j++)
        if (px_header_lookup(r->header, px_span_of(r->problem.criteria.items[j].name)) == column)
            return true;
    return px_name_direction(px_header_name(r->header, column)) != PX_NO_DIRECTION;
}

/* A column without a name holds the row numbers of pandas or R. */
static bool may_identify(const px_roles *r, size_t column)
{
    const px_span name = px_span_of(px_header_name(r->header, column));
    return name.length > 0 && column != r->weight && !px_columns_have(&r->over, column) &&
           !px_span_equal_caseless(name, px_span_of("violation")) &&
           !px_span_equal_caseless(name, px_span_of("rows")) && !px_is_stale(name.bytes) &&
           !is_criterion(r, column) && !is_among(r, column, &r->problem.uncertain) &&
           !is_among(r, column, &r->problem.outputs);
}

static bool choose_keys(px_roles *r, const px_role_choice *choice, px_error *error)
{
    if ((choice->over && !px_header_select(r->header, choice->over, &r->over, error)) ||
        (choice->by && !px_header_select(r->header, choice->by, &r->by, error)))
        return false;
    r->by_is_inferred = !choice->by;
    for (size_t column = 0; r->by_is_inferred && column < r->header->count; column++)
        if (may_identify(r, column) && !px_columns_add(&r->by, column, error))
            return false;
    for (size_t i = 0; i < r->by.count; i++)
        if (px_columns_have(&r->over, r->by.items[i]))
            return px_fail_usage(
                error, "the column \"%s\" is in both --by and --over",
                px_excerpt_of(px_span_of(px_header_name(r->header, r->by.items[i]))).text);
    return true;
}

static bool check_scenarios_are_named(const px_roles *r, bool witnesses, px_error *error)
{
    bool regret = false;
    for (size_t j = 0; j < r->problem.criteria.count; j++)
        regret |= r->problem.criteria.items[j].measure.kind == PX_REGRET;
    return r->over.count > 0 || !(regret || witnesses) ||
           px_fail_usage(error, "%s needs to know the scenarios; name their columns with --over",
                         regret ? "regret" : "--witness");
}

bool px_roles_assign(px_roles *roles, const px_header *header, const px_role_choice *choice,
                     px_error *error)
{
    roles->header = header;
    roles->weight = PX_NONE;
    roles->scope = (px_column_scope){.header = header, .graph = &roles->problem.graph};
    return px_problem_load_on_table(&roles->problem, choice->formulas, &roles->scope, error) &&
           (!choice->weight ||
            px_header_find(header, px_span_of(choice->weight), &roles->weight, error)) &&
           adopt_goals(roles, choice->criteria, error) && choose_keys(roles, choice, error) &&
           check_scenarios_are_named(roles, choice->witnesses, error);
}

void px_roles_free(px_roles *roles)
{
    px_columns_free(&roles->by);
    px_columns_free(&roles->over);
    px_column_scope_free(&roles->scope);
    px_problem_free(&roles->problem);
}
