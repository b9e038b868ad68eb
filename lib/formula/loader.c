#include "formula/loader.h"

#include "base/random.h"

#include <math.h>
#include <stdlib.h>

typedef struct px_symbol {
    px_ref node;
    const char *place;
    bool is_param;
} symbol;

/* What a statement declares; for an array, one element of it. */
typedef struct {
    const px_token *token;
    const char *name; /* NULL for a constraint without a label */
    const char *place;
    size_t position, count; /* within the array */
} subject;

static bool find_symbol(void *context, px_span name, const px_span *text, bool *found, px_ref *node,
                        px_error *error)
{
    const px_loader *l = context;
    const size_t number = px_names_find(&l->names, name);
    if (l->table.find && (number == PX_NONE || text))
        return l->table.find(l->table.context, name, text, found, node, error);
    *found = number != PX_NONE;
    if (*found)
        *node = l->symbols[number].node;
    return !text || px_fail(error, "a problem's values are numbers, not text");
}

static void suggest_symbol(void *context, px_suggestion *suggestion)
{
    const px_loader *l = context;
    for (size_t i = 0; i < l->names.count; i++)
        px_suggest(suggestion, px_names_get(&l->names, i).bytes);
    if (l->table.suggest)
        l->table.suggest(l->table.context, suggestion);
}

static bool blame(px_loader *l, const px_token *token)
{
    return px_script_blame(l->parser.script, token, l->parser.error);
}

static bool define(px_loader *l, const subject *s, px_ref node, bool is_param)
{
    px_parser *p = &l->parser;
    size_t number = px_names_find(&l->names, px_span_of(s->name));
    if (number != PX_NONE)
        return px_fail_at(p, s->token, "\"%s\" is declared already, at %s", s->name,
                          l->symbols[number].place);
    if (!PX_RESERVE(l->symbols, l->capacity, l->names.count + 1))
        return px_fail_memory(p->error);
    l->symbols[l->names.count] = (symbol){node, s->place, is_param};
    return px_names_add(&l->names, px_span_of(s->name), &number, p->error);
}

/* The name that a definition such as "limit=300" or "w[2]=1" sets. */
static px_element defined_name(const char *definition)
{
    px_element name = {{0}};
    size_t length = 0;
    for (const char *c = definition; *c && *c != '=' && length + 1 < sizeof name.text; c++)
        if (!strchr("[] ", *c))
            name.text[length++] = *c;
    return name;
}

static bool evaluate_definition(px_loader *l, const char *definition, double *value)
{
    const char *equals = strchr(definition, '=');
    PX_AUTO(px_script) script = {
        .file = "-D", .text = px_span_of(equals ? equals + 1 : ""), .first_line = 1};
    px_parser p = l->parser;
    if (!px_tokenize(&script, p.error))
        return false;
    p.script = &script;
    p.token = script.tokens;
    return px_parse_constant(&p, "a param", value) &&
           (p.token->kind == PX_TOKEN_END || px_fail_expecting(&p, "the end of the value"));
}

static bool apply_definitions(px_loader *l, const char *name, double *value)
{
    for (size_t i = 0; i < l->definitions->count; i++) {
        const char *definition = l->definitions->items[i];
        if (strcmp(defined_name(definition).text, name) == 0 &&
            !evaluate_definition(l, definition, value))
            return px_blame_usage(l->parser.error);
    }
    return true;
}

/* "{a, b, c}", into the problem's arena. */
static bool parse_list(px_loader *l, double **list, size_t *count)
{
    px_parser *p = &l->parser;
    size_t most = 1;
    for (const px_token *t = p->token; t->kind != PX_TOKEN_END && !px_token_is(t, "}"); t++)
        most += px_token_is(t, ",");
    *list = PX_NEW(&l->problem->arena, double, most);
    if (!px_arena_check(&l->problem->arena, p->error) || !px_expect(p, "{"))
        return false;
    *count = 0;
    do {
        if (!px_parse_constant(p, "a listed value", &(*list)[(*count)++]))
            return false;
    } while (px_accept(p, ","));
    return px_expect(p, "}");
}

/* Each element of an array reads just its own item, so that a long list is read only once. */
static bool parse_list_item(px_parser *p, const subject *s, double *value)
{
    const px_token *start = p->token;
    if ((s->position == 0 && !px_expect(p, "{")) || !px_parse_constant(p, "a param", value))
        return false;
    const bool last = s->position + 1 == s->count;
    if (px_token_is(p->token, last ? "," : "}"))
        return px_fail_at(p, start, "the list must have %zu value%s, one for each element",
                          s->count, px_plural(s->count));
    return px_expect(p, last ? "}" : ",");
}

/* Notes a param or a let for the cases that a simulator gets. */
static bool note_scalar(px_loader *l, const subject *s, px_ref node)
{
    const px_parser *p = &l->parser;
    if (p->index || p->graph->failed || p->graph->nodes[node].depends & PX_ON_OUTPUT)
        return true;
    const px_goal scalar = {.name = s->name, .place = s->place, .node = node};
    return px_goals_add(&l->problem->scalars, &scalar, p->error);
}

static bool define_param(px_loader *l, const subject *s, double value)
{
    if (!apply_definitions(l, s->name, &value))
        return false;
    const px_ref node = px_graph_constant(&l->problem->graph, value);
    l->problem->fingerprint = px_mix_number(l->problem->fingerprint, value);
    return define(l, s, node, true) && note_scalar(l, s, node);
}

static bool read_param(px_loader *l, const subject *s)
{
    double value;
    return px_expect(&l->parser, "=") && px_parse_constant(&l->parser, "a param", &value) &&
           define_param(l, s, value);
}

static bool read_listed_param(px_loader *l, const subject *s)
{
    double value;
    return (s->position > 0 || px_expect(&l->parser, "=")) &&
           parse_list_item(&l->parser, s, &value) && define_param(l, s, value);
}

static bool read_formula(px_loader *l, const subject *s, px_ref *node)
{
    return px_expect(&l->parser, "=") && px_parse_expression(&l->parser, node) &&
           define(l, s, *node, false);
}

static bool read_let(px_loader *l, const subject *s)
{
    px_ref node;
    return read_formula(l, s, &node) && note_scalar(l, s, node);
}

static bool parse_domain(px_loader *l, px_factor *factor)
{
    px_parser *p = &l->parser;
    const px_token *start = p->token;
    if (px_token_is(start, "{")) {
        double *list;
        size_t count;
        return parse_list(l, &list, &count) &&
               (px_factor_set_list(factor, list, count, p->error) || blame(l, start));
    }
    double low, high;
    if (!px_accept(p, "["))
        return px_fail_expecting(p, "a range [LOW, HIGH] or a list {A, B, C}");
    if (!px_parse_constant(p, "a bound", &low) || !px_expect(p, ",") ||
        !px_parse_constant(p, "a bound", &high) || !px_expect(p, "]"))
        return false;
    return px_factor_set_range(factor, low, high, px_accept(p, "integer"), p->error) ||
           blame(l, start);
}

/* These become columns, and so must not be taken for one that a tool adds. */
static bool check_column_name(px_loader *l, const subject *s)
{
    static const char *const taken[] = {"violation", "rank",       "crowding",  "dominators",
                                        "fitness",   "generation", "candidate", "scenario"};
    for (size_t i = 0; i < PX_LENGTH(taken); i++)
        if (strcmp(s->name, taken[i]) == 0)
            return px_fail_at(&l->parser, s->token,
                              "the tools write a column \"%s\" of their own; choose another name",
                              s->name);
    return true;
}

static bool read_factor(px_loader *l, const subject *s, px_operation kind, px_factors *factors)
{
    px_parser *p = &l->parser;
    px_factor factor = {.name = s->name, .place = s->place, .domain = PX_UNBOUNDED, .nominal = NAN};
    const bool has_domain =
        kind == PX_VARIABLE || (kind == PX_UNCERTAIN && px_token_is(p->token, "in"));
    if (!check_column_name(l, s) ||
        (has_domain && !(px_expect(p, "in") && parse_domain(l, &factor))))
        return false;
    if (kind == PX_UNCERTAIN && px_accept(p, "nominal")) {
        const px_token *start = p->token;
        if (!px_parse_constant(p, "a nominal value", &factor.nominal))
            return false;
        if (!px_factor_check(&factor, factor.nominal, p->error))
            return blame(l, start);
    }
    return (l->table.find || define(l, s, px_graph_input(p->graph, kind, factors->count), false)) &&
           px_factors_add(factors, &factor, p->error);
}

static bool read_variable(px_loader *l, const subject *s)
{
    return read_factor(l, s, PX_VARIABLE, &l->problem->variables);
}

static bool read_uncertain(px_loader *l, const subject *s)
{
    return read_factor(l, s, PX_UNCERTAIN, &l->problem->uncertain);
}

static bool read_output(px_loader *l, const subject *s)
{
    return read_factor(l, s, PX_OUTPUT, &l->problem->outputs);
}

static bool parse_measure(px_parser *p, px_measure *measure)
{
    *measure = (px_measure){0};
    while (px_measure_names[measure->kind] && !px_accept(p, px_measure_names[measure->kind]))
        measure->kind++;
    if (!px_measure_names[measure->kind])
        return px_fail_expecting(p, "worst, mean, quantile:P, cvar:P or regret");
    if (measure->kind != PX_QUANTILE && measure->kind != PX_CVAR)
        return true;
    const px_token *start = p->token;
    if (!px_expect(p, ":") || !px_parse_constant(p, "a share", &measure->level))
        return false;
    return (measure->level >= 0 && measure->level <= 1) ||
           px_fail_at(p, start + 1, "a share lies between 0 and 1");
}

static bool add_goal(px_loader *l, const subject *s, px_goal goal, px_goals *goals)
{
    px_parser *p = &l->parser;
    const size_t known = l->goal_names.count;
    size_t number;
    if ((px_accept(p, "using") && !parse_measure(p, &goal.measure)) ||
        !px_names_add(&l->goal_names, px_span_of(goal.name), &number, p->error))
        return false;
    if (number < known)
        return px_fail_at(p, s->token, "a criterion or constraint is named \"%s\" already",
                          goal.name);
    if (goal.direction == PX_NO_DIRECTION && goal.measure.kind == PX_REGRET)
        return px_fail_at(p, p->token - 1, "only a criterion has a regret");
    return px_goals_add(goals, &goal, p->error);
}

static bool ends_statement(const px_token *token)
{
    return token->kind == PX_TOKEN_SEPARATOR || token->kind == PX_TOKEN_END;
}

static bool read_criterion(px_loader *l, const subject *s, px_direction direction)
{
    px_parser *p = &l->parser;
    const bool bare = ends_statement(p->token) || px_token_is(p->token, "using");
    if (!bare && !px_token_is(p->token, "="))
        return px_fail_at(p, s->token, "a criterion needs a name, as in: minimize NAME = FORMULA");

    px_goal goal = {
        .name = s->name, .place = s->place, .measure = l->problem->measure, .direction = direction};
    bool found = true;
    if (bare ? !find_symbol(l, px_span_of(s->name), NULL, &found, &goal.node, p->error)
             : !read_formula(l, s, &goal.node))
        return false;
    if (!found) {
        px_suggestion suggestion = {.typed = px_span_of(s->name)};
        suggest_symbol(l, &suggestion);
        return px_fail_at(p, s->token, "unknown name \"%s\"; %s", s->name,
                          px_suggestion_or(&suggestion, "give its formula after an ="));
    }
    return add_goal(l, s, goal, &l->problem->criteria);
}

static bool read_minimize(px_loader *l, const subject *s)
{
    return read_criterion(l, s, PX_MINIMIZE);
}

static bool read_maximize(px_loader *l, const subject *s)
{
    return read_criterion(l, s, PX_MAXIMIZE);
}

static bool read_require(px_loader *l, const subject *s)
{
    px_parser *p = &l->parser;
    px_problem *problem = l->problem;
    px_goal goal = {.name = s->name, .place = s->place};
    if (s->name && !px_expect(p, ":"))
        return false;
    const px_token *start = p->token;
    if (!px_parse_expression(p, &goal.node))
        return false;
    if (!px_is_condition(p->graph, goal.node))
        return px_fail_at(p, start, "this is no condition; compare it with something, as in: <= 0");
    goal.margin = px_margin_of(p->graph, goal.node);
    if (!goal.name)
        goal.name =
            px_arena_format(&problem->arena, "constraint%zu", problem->constraints.count + 1);
    return px_arena_check(&problem->arena, p->error) && add_goal(l, s, goal, &problem->constraints);
}

typedef bool statement(px_loader *l, const subject *s);

/* Reads the rest of the statement once for each element of the array. */
static bool read_elements(px_loader *l, statement *read, subject *s)
{
    px_parser *p = &l->parser;
    const px_token *range = p->token;
    px_index index;
    if (!px_parse_range(p, true, &index) || !px_expect(p, "]"))
        return false;
    if (index.first < 0 || index.first > index.last)
        return px_fail_at(p, range, "an array's range runs upwards, from 0 or more");
    s->count = (size_t)(index.last - index.first) + 1;
    if (s->count + l->names.count + l->goal_names.count > PX_MOST_NAMES)
        return px_fail_at(p, range, "this makes more than %d names", PX_MOST_NAMES);

    const px_token *start = p->token;
    if (read == read_param && px_token_is(start, "=") && px_token_is(start + 1, "{"))
        read = read_listed_param;
    bool ok = true;
    p->index = &index;
    for (; ok && index.value <= index.last; index.value++, s->position++) {
        if (read != read_listed_param)
            p->token = start;
        s->name = px_arena_format(&l->problem->arena, "%s",
                                  px_element_of(s->token->text, index.value).text);
        ok = px_arena_check(&l->problem->arena, p->error) && read(l, s);
    }
    p->index = index.outer;
    return ok;
}

/* Whether a constraint starts with "NAME:" or "NAME[...]:". */
static bool has_label(const px_token *token)
{
    if (token->kind != PX_TOKEN_NAME)
        return false;
    token++;
    for (size_t depth = 0; (depth > 0 || px_token_is(token, "[")) && !ends_statement(token);
         token++)
        depth = depth + px_token_is(token, "[") - px_token_is(token, "]");
    return px_token_is(token, ":");
}

static bool read_subject(px_loader *l, statement *read)
{
    px_parser *p = &l->parser;
    px_arena *arena = &l->problem->arena;
    subject s = {.token = p->token, .count = 1};
    s.place = px_arena_format(arena, "%s:%zu", p->script->file, p->token->line);
    if (read == read_require && !has_label(p->token))
        return px_arena_check(arena, p->error) && read(l, &s);

    const px_span name = p->token->text;
    if (p->token->kind != PX_TOKEN_NAME || px_is_reserved(name) ||
        memchr(name.bytes, '@', name.length))
        return px_fail_expecting(p, "a name");
    if (name.length > PX_LONGEST_NAME)
        return px_fail_at(p, s.token, "a name may be %d bytes long at most", PX_LONGEST_NAME);
    p->token++;
    if (px_accept(p, "["))
        return read_elements(l, read, &s);
    s.name = px_arena_format(arena, "%.*s", (int)name.length, name.bytes);
    return px_arena_check(arena, p->error) && read(l, &s);
}

static bool read_statement(px_loader *l)
{
    static const struct {
        const char *keyword;
        statement *read;
    } statements[] = {
        {"param", read_param},       {"var", read_variable},      {"uncertain", read_uncertain},
        {"output", read_output},     {"let", read_let},           {"require", read_require},
        {"minimize", read_minimize}, {"minimise", read_minimize}, {"maximize", read_maximize},
        {"maximise", read_maximize}};
    px_parser *p = &l->parser;
    for (size_t i = 0; i < PX_LENGTH(statements); i++)
        if (px_accept(p, statements[i].keyword))
            return read_subject(l, statements[i].read) &&
                   (px_graph_check(p->graph, p->error) || blame(l, p->token)) &&
                   (ends_statement(p->token) ||
                    px_fail_expecting(p, "an operator or the end of the statement"));

    if (p->token->kind == PX_TOKEN_SYMBOL)
        return px_fail_at(p, p->token,
                          "no statement starts like this; to continue a formula, end "
                          "the line above with the operator");
    px_suggestion suggestion = {.typed = p->token->text};
    for (size_t i = 0; i < PX_LENGTH(statements); i++)
        px_suggest(&suggestion, statements[i].keyword);
    return px_fail_at(p, p->token, "\"%s\" starts no statement; %s",
                      px_excerpt_of(p->token->text).text,
                      px_suggestion_or(&suggestion, "write param, var, uncertain, output, let, "
                                                    "minimize, maximize or require"));
}

bool px_loader_read(px_loader *l, const char *file, size_t line, px_span text)
{
    PX_AUTO(px_script) script = {.file = file, .text = text, .first_line = line};
    px_parser *p = &l->parser;
    bool ok = px_tokenize(&script, p->error);
    p->script = &script;
    for (p->token = script.tokens; ok && p->token->kind != PX_TOKEN_END;) {
        const px_token *start = p->token;
        if (start->kind == PX_TOKEN_SEPARATOR) {
            p->token++;
            continue;
        }
        ok = read_statement(l);
        for (; start < p->token; start++)
            l->problem->fingerprint = px_mix_bytes(l->problem->fingerprint, start->text);
    }
    p->script = NULL;
    return ok;
}

static bool read_default_measure(const px_loader *l, const char *text)
{
    PX_AUTO(px_script) script = {.file = "--measure", .text = px_span_of(text), .first_line = 1};
    px_parser p = l->parser;
    p.script = &script;
    if (px_tokenize(&script, p.error)) {
        p.token = script.tokens;
        if (parse_measure(&p, &l->problem->measure) &&
            (p.token->kind == PX_TOKEN_END || px_fail_expecting(&p, "the end of the measure")))
            return true;
    }
    return px_blame_usage(p.error);
}

bool px_loader_start(px_loader *l, px_problem *problem, const px_problem_source *source,
                     px_scope table, px_error *error)
{
    *l = (px_loader){.problem = problem, .definitions = &source->definitions, .table = table};
    l->parser = (px_parser){.graph = &problem->graph,
                            .scope = {find_symbol, suggest_symbol, l, table.advice},
                            .error = error};
    if (source->measure && !read_default_measure(l, source->measure))
        return false;
    problem->fingerprint = px_mix_number(problem->measure.kind, problem->measure.level);
    return true;
}

bool px_loader_finish(const px_loader *l, px_error *error)
{
    for (size_t i = 0; i < l->definitions->count; i++) {
        const px_element name = defined_name(l->definitions->items[i]);
        px_suggestion suggestion = {.typed = px_span_of(name.text)};
        const size_t number = px_names_find(&l->names, suggestion.typed);
        if (number != PX_NONE && l->symbols[number].is_param)
            continue;
        for (size_t j = 0; j < l->names.count; j++)
            if (l->symbols[j].is_param)
                px_suggest(&suggestion, px_names_get(&l->names, j).bytes);
        return px_fail_usage(error, "-D: %s has no param \"%s\"; %s", l->problem->file,
                             px_excerpt_of(suggestion.typed).text,
                             px_suggestion_or(&suggestion, "only a param can be set"));
    }
    return true;
}

void px_loader_free(px_loader *l)
{
    px_names_free(&l->names);
    px_names_free(&l->goal_names);
    free(l->symbols);
}
