/* Parses expressions straight into a graph. A sum is unrolled by parsing its term again. */
#ifndef PX_FORMULA_EXPRESSION_H
#define PX_FORMULA_EXPRESSION_H

#include "base/suggest.h"
#include "formula/graph.h"
#include "formula/lexer.h"

enum { PX_DEEPEST_NESTING = 200, PX_LONGEST_NAME = 255, PX_LARGEST_INDEX = 1000000000 };

/* What names mean: a problem's declarations, or a table's columns. */
typedef struct {
    /*
     * Sets `found`, and then the node. If `text` is not NULL, the node is to say whether the
     * name's value is that text.
     */
    bool (*find)(void *context, px_span name, const px_span *text, bool *found, px_ref *node,
                 px_error *error);
    void (*suggest)(void *context, px_suggestion *suggestion);
    void *context;
    const char *advice; /* for an unknown name that is near no known one */
} px_scope;

/* "i in 1..n", and which of its values the index has now. */
typedef struct px_index {
    px_span name;
    int64_t first, last, value;
    const struct px_index *outer;
} px_index;

/* Set the first five. */
typedef struct {
    const px_script *script;
    const px_token *token; /* the next one */
    px_graph *graph;
    px_scope scope;
    px_error *error;

    const px_index *index; /* the innermost */
    size_t depth, steps;
    size_t unused; /* above 0 within a term that cannot count, where x[0] need not exist */
} px_parser;

PX_MUST_USE bool px_parse_expression(px_parser *parser, px_ref *node);

/* An expression that depends on no input. `what` names it in the error. */
PX_MUST_USE bool px_parse_constant(px_parser *parser, const char *what, double *value);

/* "FIRST..LAST" or "NAME in FIRST..LAST". If `single` is true, also one value alone. */
PX_MUST_USE bool px_parse_range(px_parser *parser, bool single, px_index *index);

/* Whether the token is this symbol or word; and if so, to move past it. */
bool px_token_is(const px_token *token, const char *text);
bool px_accept(px_parser *parser, const char *text);
PX_MUST_USE bool px_expect(px_parser *parser, const char *text);

/* Whether the word can never be a name. */
bool px_is_reserved(px_span word);

/* Errors that point at a token. Both are false. */
#define px_fail_at(parser, token, ...)                      \
    (px_error_set((parser)->error, PX_FAILED, __VA_ARGS__), \
     px_script_blame((parser)->script, token, (parser)->error), false)
#define px_fail_expecting(parser, what) (px_report_expected(parser, what), false)
void px_report_expected(px_parser *parser, const char *what);

/* An array's element is its name and index run together. */
typedef struct {
    char text[PX_LONGEST_NAME + 24];
} px_element;
px_element px_element_of(px_span array, int64_t index);

#endif
