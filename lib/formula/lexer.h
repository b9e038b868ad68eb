/* The words of the problem language, and errors that point at one. */
#ifndef PX_FORMULA_LEXER_H
#define PX_FORMULA_LEXER_H

#include "base/text.h"

typedef enum {
    PX_TOKEN_END,       /* of the text */
    PX_TOKEN_SEPARATOR, /* a semicolon, or a line end that is not inside a statement */
    PX_TOKEN_NUMBER,
    PX_TOKEN_NAME,
    PX_TOKEN_QUOTED_NAME, /* in backticks */
    PX_TOKEN_STRING,
    PX_TOKEN_SYMBOL
} px_token_kind;

typedef struct {
    px_token_kind kind;
    px_span text; /* without any quotes */
    size_t line;
    double number;
} px_token;

/* Set the first three, then call px_tokenize(). The tokens point into the text. */
typedef struct {
    const char *file;
    px_span text;
    size_t first_line;

    px_token *tokens; /* the last is PX_TOKEN_END */
    size_t count, capacity;
} px_script;

PX_MUST_USE bool px_tokenize(px_script *script, px_error *error);

/* Adds the place to the error's message, and then the line with a caret. Returns false. */
bool px_script_blame(const px_script *script, const px_token *token, px_error *error);

void px_script_free(px_script *script);

#endif
