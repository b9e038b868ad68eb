#include "mcou/ledger/schema.h"

#include "mcou/judge/agenda.h"

static bool adopt_criterion(px_schema *s, size_t column, px_direction direction, px_error *error)
{
    px_goal goal = {.name = px_bare_name(px_header_name(s->header, column)),
                    .place = s->header->file,
                    .measure = s->problem.measure,
                    .direction = direction};
    return px_column_node(&s->scope, column, &goal.node, error) &&
           px_goals_add(&s->problem.criteria, &goal, error);
}

static bool adopt_violation(px_schema *s, size_t column, px_error *error)
{
    px_goal goal = {.place = s->header->file};
    if (!px_column_node(&s->scope, column, &goal.node, error))
        return false;
    goal.margin.excess = goal.margin.slack = goal.node;
    return px_goals_add(&s->problem.constraints, &goal, error);
}

/* Formulas for criteria take the place of the header's, just as --min and --max do. */
static bool adopt_goals(px_schema *s, const px_criteria_choice *choice, px_error *error)
{
    PX_AUTO(px_criteria) found = {0};
    if (!px_criteria_find(&found, s->header, choice, error))
        return false;
    const bool chosen = px_criteria_are_chosen(choice);
    const size_t adopted = chosen || s->problem.criteria.count == 0 ? found.count : 0;
    for (size_t j = 0; j < adopted; j++)
        if (!adopt_criterion(s, found.columns.items[j], found.directions[j], error))
            return false;
    const size_t violation = found.columns.items[found.count];
    return (violation == PX_NONE || adopt_violation(s, violation, error)) &&
           px_graph_check(&s->problem.graph, error) &&
           (s->problem.criteria.count + s->problem.constraints.count > 0 ||
            px_criteria_require(&found, s->header, error));
}

static bool is_among(const px_schema *s, size_t column, const px_factors *factors)
{
    for (size_t j = 0; j < factors->count; j++)
        if (px_header_lookup(s->header, px_span_of(factors->items[j].name)) == column)
            return true;
    return false;
}

static bool is_criterion(const px_schema *s, size_t column)
{
    for (size_t j = 0; j < s->problem.criteria.count; j++)
        if (px_header_lookup(s->header, px_span_of(s->problem.criteria.items[j].name)) == column)
            return true;
    return px_name_direction(px_header_name(s->header, column)) != PX_NO_DIRECTION;
}

/* A column without a name holds the row numbers of pandas or R. */
static bool may_identify(const px_schema *s, size_t column)
{
    const px_span name = px_span_of(px_header_name(s->header, column));
    return px_column_is_named(s->header, column) && column != s->weight &&
           !px_columns_have(&s->over, column) &&
           !px_span_equal_caseless(name, px_span_of("violation")) &&
           !px_span_equal_caseless(name, px_span_of("rows")) && !px_is_stale(name.bytes) &&
           !is_criterion(s, column) && !is_among(s, column, &s->problem.uncertain) &&
           !is_among(s, column, &s->problem.outputs);
}

static bool choose_keys(px_schema *s, const px_schema_choice *choice, px_error *error)
{
    if ((choice->over && !px_header_select(s->header, choice->over, &s->over, error)) ||
        (choice->by && !px_header_select(s->header, choice->by, &s->by, error)))
        return false;
    s->by_is_inferred = !choice->by;
    for (size_t column = 0; s->by_is_inferred && column < s->header->count; column++)
        if (may_identify(s, column) && !px_columns_add(&s->by, column, error))
            return false;
    for (size_t i = 0; i < s->by.count; i++)
        if (px_columns_have(&s->over, s->by.items[i]))
            return px_fail_usage(error, "the column \"%s\" is in both --by and --over",
                                 px_column_excerpt(s->header, s->by.items[i]).text);
    return true;
}

static bool check_scenarios_are_named(const px_schema *s, bool witnesses, px_error *error)
{
    bool regret = false;
    for (size_t j = 0; j < s->problem.criteria.count; j++)
        regret |= s->problem.criteria.items[j].measure.kind == PX_REGRET;
    return s->over.count > 0 || !(regret || witnesses) ||
           px_fail_usage(error, "%s needs to know the scenarios; name their columns with --over",
                         regret ? "regret" : "--witness");
}

bool px_schema_find(px_schema *schema, const px_header *header, const px_schema_choice *choice,
                    px_error *error)
{
    schema->header = header;
    schema->weight = PX_NONE;
    schema->scope = (px_column_scope){.header = header, .graph = &schema->problem.graph};
    return px_problem_load_on_table(&schema->problem, choice->formulas, &schema->scope, error) &&
           (!choice->weight ||
            px_header_find(header, px_span_of(choice->weight), &schema->weight, error)) &&
           adopt_goals(schema, choice->criteria, error) && choose_keys(schema, choice, error) &&
           check_scenarios_are_named(schema, choice->witnesses, error);
}

void px_schema_free(px_schema *schema)
{
    px_columns_free(&schema->by);
    px_columns_free(&schema->over);
    px_column_scope_free(&schema->scope);
    px_problem_free(&schema->problem);
}
