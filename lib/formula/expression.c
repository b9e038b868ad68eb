#include "formula/expression.h"

#include "table/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Nested sums multiply, and must be refused before they take long. */
enum { MOST_STEPS = 5000000 };

typedef bool rule(px_parser *parser, px_ref *node);

bool px_token_is(const px_token *token, const char *text)
{
    return (token->kind == PX_TOKEN_SYMBOL || token->kind == PX_TOKEN_NAME) &&
           token->text.bytes[0] == text[0] && px_span_is(token->text, text);
}

bool px_accept(px_parser *parser, const char *text)
{
    const bool found = px_token_is(parser->token, text);
    parser->token += found;
    return found;
}

void px_report_expected(px_parser *parser, const char *what)
{
    const px_token *token = parser->token;
    if (token->kind == PX_TOKEN_END || token->kind == PX_TOKEN_SEPARATOR)
        px_error_set(parser->error, PX_FAILED, "expected %s before the end", what);
    else
        px_error_set(parser->error, PX_FAILED, "expected %s, not \"%s\"", what,
                     px_excerpt_of(token->text).text);
    px_script_blame(parser->script, token, parser->error);
}

bool px_expect(px_parser *parser, const char *text)
{
    if (px_accept(parser, text))
        return true;
    char quoted[16];
    snprintf(quoted, sizeof quoted, "\"%s\"", text);
    return px_fail_expecting(parser, quoted);
}

bool px_is_reserved(px_span word)
{
    static const char *const words[] = {"and", "or", "not", "in", "using"};
    for (size_t i = 0; i < PX_LENGTH(words); i++)
        if (px_span_is(word, words[i]))
            return true;
    return false;
}

px_element px_element_of(px_span array, int64_t index)
{
    px_element element;
    snprintf(element.text, sizeof element.text, "%.*s%" PRId64,
             (int)px_min(array.length, PX_LONGEST_NAME), array.bytes, index);
    return element;
}

/* A bracket left open swallows the lines below, so the blame goes to where it opens. */
static bool expect_closing(px_parser *p, const px_token *opening, const char *closing)
{
    if (px_accept(p, closing))
        return true;
    if (p->token->kind == PX_TOKEN_END || p->token->line > p->token[-1].line)
        return px_fail_at(p, opening, "this \"%c\" is never closed", opening->text.bytes[0]);
    return px_expect(p, closing);
}

static bool check_graph(px_parser *p)
{
    return px_graph_check(p->graph, p->error) || px_script_blame(p->script, p->token, p->error);
}

/* Applies a rule one level deeper. Every recursion of the grammar passes through here. */
static bool descend(px_parser *p, rule *parse, px_ref *node)
{
    if (p->depth == PX_DEEPEST_NESTING)
        return px_fail_at(p, p->token, "this is nested more than %d deep; use let for a part",
                          PX_DEEPEST_NESTING);
    p->depth++;
    const bool ok = parse(p, node) && check_graph(p);
    p->depth--;
    return ok;
}

bool px_parse_constant(px_parser *parser, const char *what, double *value)
{
    const px_token *start = parser->token;
    px_ref node;
    if (!px_parse_expression(parser, &node))
        return false;
    if (!px_graph_is_constant(parser->graph, node, value))
        return px_fail_at(parser, start,
                          "%s must be constant; only numbers and params may go in it", what);
    return !isnan(*value) || parser->unused > 0 ||
           px_fail_at(parser, start, "%s comes to NaN", what);
}

static bool parse_index(px_parser *p, int64_t *index)
{
    const px_token *start = p->token;
    double value;
    if (!px_parse_constant(p, "an index", &value))
        return false;
    const bool whole = value == trunc(value) && fabs(value) <= PX_LARGEST_INDEX;
    *index = whole ? (int64_t)value : 0;
    return whole || p->unused > 0 ||
           px_fail_at(p, start, "an index must be a whole number up to %d, and this is %s",
                      PX_LARGEST_INDEX, px_numeral_of(value).text);
}

static bool starts_named_range(const px_token *token)
{
    return token->kind == PX_TOKEN_NAME && px_token_is(token + 1, "in");
}

bool px_parse_range(px_parser *parser, bool single, px_index *index)
{
    *index = (px_index){.outer = parser->index};
    if (starts_named_range(parser->token)) {
        index->name = parser->token->text;
        parser->token += 2;
    }
    if (!parse_index(parser, &index->first))
        return false;
    index->value = index->last = index->first;
    if (single && !px_token_is(parser->token, ".."))
        return true;
    return px_expect(parser, "..") && parse_index(parser, &index->last);
}

/* Parses an expression that counts only if `used`. */
static bool parse_term(px_parser *p, bool used, px_ref *node)
{
    p->unused += !used;
    const bool ok = px_parse_expression(p, node);
    p->unused -= !used;
    return ok;
}

typedef struct {
    const char *name;
    px_operation operation;
    double if_empty; /* NaN where there is no such value */
} fold;

static const fold folds[] = {{"sum", PX_ADD, 0},   {"prod", PX_MULTIPLY, 1}, {"min", PX_MIN, NAN},
                             {"max", PX_MAX, NAN}, {"fmin", PX_MIN, NAN},    {"fmax", PX_MAX, NAN}};

static bool fold_terms(px_parser *p, const fold *f, px_index *index, px_ref *node)
{
    const px_token *start = p->token;
    for (; index->value <= index->last; index->value++) {
        px_ref term;
        p->token = start;
        if (!px_parse_expression(p, &term))
            return false;
        *node = index->value == index->first ? term
                                             : px_graph_binary(p->graph, f->operation, *node, term);
    }
    return true;
}

static bool parse_fold_over_range(px_parser *p, const fold *f, px_ref *node)
{
    const px_token *start = p->token;
    px_index index;
    if (!px_parse_range(p, false, &index) || !px_expect(p, ","))
        return false;
    const bool empty = index.first > index.last;
    if (empty && isnan(f->if_empty) && p->unused == 0)
        return px_fail_at(p, start, "this range is empty, so it has no %s", f->name);

    p->index = &index;
    const bool ok = empty ? parse_term(p, false, node) : fold_terms(p, f, &index, node);
    p->index = index.outer;
    if (empty)
        *node = px_graph_constant(p->graph, f->if_empty);
    return ok;
}

static bool parse_fold(px_parser *p, const fold *f, px_ref *node)
{
    if (starts_named_range(p->token))
        return parse_fold_over_range(p, f, node);
    if (!px_parse_expression(p, node))
        return false;
    for (px_ref term; px_accept(p, ",");) {
        if (!px_parse_expression(p, &term))
            return false;
        *node = px_graph_binary(p->graph, f->operation, *node, term);
    }
    return true;
}

static bool parse_arguments(px_parser *p, const px_token *name, px_operation operation,
                            px_ref *node)
{
    const size_t wanted = px_operations[operation].operands;
    px_ref operands[PX_MOST_OPERANDS] = {0};
    size_t count = 0;
    do {
        double condition;
        const bool ruled_out = operation == PX_IF && count > 0 &&
                               px_graph_is_constant(p->graph, operands[0], &condition) &&
                               (condition != 0) != (count == 1);
        if (!parse_term(p, !ruled_out, &operands[count++]))
            return false;
    } while (count < wanted && px_accept(p, ","));
    if (count < wanted ? px_token_is(p->token, ")") : px_token_is(p->token, ","))
        return px_fail_at(p, name, "%s() takes %zu argument%s", px_excerpt_of(name->text).text,
                          wanted, px_plural(wanted));
    *node = px_graph_apply(p->graph, operation, operands);
    return true;
}

static bool parse_function(px_parser *p, const px_token *name, px_ref *node)
{
    for (const fold *f = folds; f < folds + PX_LENGTH(folds); f++)
        if (px_span_is(name->text, f->name))
            return parse_fold(p, f, node);
    const px_span wanted = px_span_is(name->text, "fabs") ? px_span_of("abs")
                           : px_span_is(name->text, "ln") ? px_span_of("log")
                                                          : name->text;
    for (px_operation operation = PX_IF; operation < PX_OPERATION_COUNT; operation++)
        if (px_span_is(wanted, px_operations[operation].name))
            return parse_arguments(p, name, operation, node);

    px_suggestion suggestion = {.typed = name->text};
    for (size_t i = 0; i < PX_LENGTH(folds); i++)
        px_suggest(&suggestion, folds[i].name);
    for (px_operation operation = PX_IF; operation < PX_OPERATION_COUNT; operation++)
        px_suggest(&suggestion, px_operations[operation].name);
    return px_fail_at(p, name, "unknown function \"%s\"; %s", px_excerpt_of(name->text).text,
                      px_suggestion_or(&suggestion, "a product needs a *, and an index [ ]"));
}

static bool look_up(px_parser *p, const px_token *token, px_span name, const px_span *text,
                    bool *found, px_ref *node)
{
    return p->scope.find(p->scope.context, name, text, found, node, p->error) ||
           px_script_blame(p->script, token, p->error);
}

static bool refuse_name(px_parser *p, const px_token *token, px_span name)
{
    px_suggestion suggestion = {.typed = name};
    p->scope.suggest(p->scope.context, &suggestion);
    px_suggest(&suggestion, "pi");
    return px_fail_at(p, token, "unknown name \"%s\"; %s", px_excerpt_of(name).text,
                      px_suggestion_or(&suggestion, p->scope.advice));
}

static bool parse_element(px_parser *p, const px_token *array, px_ref *node)
{
    int64_t index;
    bool found;
    if (!parse_index(p, &index) || !expect_closing(p, array + 1, "]"))
        return false;
    const px_element element = px_element_of(array->text, index);
    if (!look_up(p, array, px_span_of(element.text), NULL, &found, node))
        return false;
    if (!found)
        *node = px_graph_constant(p->graph, NAN);
    return found || p->unused > 0 ||
           px_fail_at(p, array, "there is no %s[%" PRId64 "]; check the name and its range",
                      px_excerpt_of(array->text).text, index);
}

static bool parse_name(px_parser *p, px_ref *node)
{
    const px_token *name = p->token++;
    if (name->kind == PX_TOKEN_NAME && px_accept(p, "("))
        return parse_function(p, name, node) && expect_closing(p, name + 1, ")");
    if (px_accept(p, "["))
        return parse_element(p, name, node);

    for (const px_index *index = p->index; index; index = index->outer) {
        if (index->name.length > 0 && px_span_equal(index->name, name->text)) {
            *node = px_graph_constant(p->graph, (double)index->value);
            return true;
        }
    }
    bool found;
    if (!look_up(p, name, name->text, NULL, &found, node))
        return false;
    if (found)
        return true;
    if (!px_token_is(name, "pi") && !px_token_is(name, "inf"))
        return refuse_name(p, name, name->text);
    *node = px_graph_constant(p->graph, px_token_is(name, "pi") ? M_PI : INFINITY);
    return true;
}

static bool is_name(const px_token *token)
{
    return token->kind == PX_TOKEN_QUOTED_NAME ||
           (token->kind == PX_TOKEN_NAME && !px_is_reserved(token->text));
}

static bool parse_primary(px_parser *p, px_ref *node)
{
    const px_token *token = p->token;
    if (++p->steps > MOST_STEPS)
        return px_fail_at(p, token, "the sums and arrays come to more than %d terms", MOST_STEPS);
    if (token->kind == PX_TOKEN_NUMBER) {
        *node = px_graph_constant(p->graph, p->token++->number);
        return true;
    }
    if (is_name(token))
        return parse_name(p, node);
    if (px_accept(p, "("))
        return px_parse_expression(p, node) && expect_closing(p, token, ")");
    if (token->kind == PX_TOKEN_STRING)
        return px_fail_at(p, token,
                          "text may only follow a column and == or !=; an awkward name "
                          "goes in `backticks`");
    return px_fail_expecting(p, "a number, a name or \"(\"");
}

/* Signs bind less tightly than ^, which groups to the right. */
static bool parse_signed(px_parser *p, px_ref *node)
{
    if (px_accept(p, "+"))
        return descend(p, parse_signed, node);
    if (px_accept(p, "-")) {
        if (!descend(p, parse_signed, node))
            return false;
        *node = px_graph_unary(p->graph, PX_NEGATE, *node);
        return true;
    }
    px_ref exponent;
    if (!parse_primary(p, node))
        return false;
    if (!px_accept(p, "^"))
        return true;
    if (!descend(p, parse_signed, &exponent))
        return false;
    *node = px_graph_binary(p->graph, PX_POW, *node, exponent);
    return true;
}

typedef struct {
    const char *symbol;
    px_operation operation;
} infix;

/* Operands joined by operators that group to the left. Their list ends with no symbol. */
static bool parse_chain(px_parser *p, const infix *operators, rule *parse_operand, px_ref *node)
{
    if (!parse_operand(p, node))
        return false;
    for (;;) {
        const infix *found = operators;
        while (found->symbol && !px_accept(p, found->symbol))
            found++;
        if (!found->symbol)
            return true;
        px_ref right;
        if (!parse_operand(p, &right))
            return false;
        *node = px_graph_binary(p->graph, found->operation, *node, right);
    }
}

static bool parse_product(px_parser *p, px_ref *node)
{
    static const infix operators[] = {{"*", PX_MULTIPLY}, {"/", PX_DIVIDE}, {0}};
    return parse_chain(p, operators, parse_signed, node);
}

static bool parse_sum(px_parser *p, px_ref *node)
{
    static const infix operators[] = {{"+", PX_ADD}, {"-", PX_SUBTRACT}, {0}};
    return parse_chain(p, operators, parse_product, node);
}

typedef struct {
    const char *symbol;
    px_operation operation;
    bool swapped, negated;
} relation;

static const relation *relation_at(const px_token *token)
{
    static const relation relations[] = {
        {"<", PX_LESS, false, false},   {"<=", PX_LESS_EQUAL, false, false},
        {">", PX_LESS, true, false},    {">=", PX_LESS_EQUAL, true, false},
        {"==", PX_EQUAL, false, false}, {"!=", PX_EQUAL, false, true}};
    for (size_t i = 0; i < PX_LENGTH(relations); i++)
        if (px_token_is(token, relations[i].symbol))
            return &relations[i];
    return NULL;
}

/* NAME == "text", or with != */
static bool parse_text_match(px_parser *p, px_ref *node)
{
    const px_token *name = p->token;
    bool found;
    p->token += 3;
    if (!look_up(p, name, name->text, &name[2].text, &found, node))
        return false;
    if (!found)
        return refuse_name(p, name, name->text);
    if (px_token_is(name + 1, "!="))
        *node = px_graph_unary(p->graph, PX_NOT, *node);
    return true;
}

/* a < b < c means a < b and b < c. */
static bool parse_comparison(px_parser *p, px_ref *node)
{
    const px_token *start = p->token;
    if (is_name(start) && (px_token_is(start + 1, "==") || px_token_is(start + 1, "!=")) &&
        start[2].kind == PX_TOKEN_STRING)
        return parse_text_match(p, node);
    if (!parse_sum(p, node))
        return false;

    px_ref left = *node, right;
    bool first = true;
    for (const relation *r; (r = relation_at(p->token)); left = right, first = false) {
        p->token++;
        if (!parse_sum(p, &right))
            return false;
        px_ref truth = r->swapped ? px_graph_swapped(p->graph, r->operation, right, left)
                                  : px_graph_binary(p->graph, r->operation, left, right);
        if (r->negated)
            truth = px_graph_unary(p->graph, PX_NOT, truth);
        *node = first ? truth : px_graph_binary(p->graph, PX_AND, *node, truth);
    }
    return !px_token_is(p->token, "=") || px_fail_at(p, p->token, "to compare, write ==");
}

static bool parse_negation(px_parser *p, px_ref *node)
{
    if (!px_accept(p, "not"))
        return parse_comparison(p, node);
    if (!descend(p, parse_negation, node))
        return false;
    *node = px_graph_unary(p->graph, PX_NOT, *node);
    return true;
}

static bool parse_conjunction(px_parser *p, px_ref *node)
{
    static const infix operators[] = {{"and", PX_AND}, {0}};
    return parse_chain(p, operators, parse_negation, node);
}

static bool parse_disjunction(px_parser *p, px_ref *node)
{
    static const infix operators[] = {{"or", PX_OR}, {0}};
    return parse_chain(p, operators, parse_conjunction, node);
}

bool px_parse_expression(px_parser *parser, px_ref *node)
{
    return descend(parser, parse_disjunction, node);
}
