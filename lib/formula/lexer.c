#include "formula/lexer.h"

#include "base/memory.h"
#include "table/charconv.h"
#include "table/number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { CONTEXT_BYTES = 100 }; /* shown on either side of the caret */

typedef struct {
    px_script *script;
    px_span rest;
    size_t line;
    size_t depth; /* of brackets */
    px_error *error;
} lexer;

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* A space stands for a control code, and for a byte that is not UTF-8. */
static void copy_printable(char *to, px_span text)
{
    for (size_t length; text.length > 0; text = px_span_after(text, length)) {
        uint32_t c = 0;
        length = px_max(1, px_utf8_decode(text, &c));
        if (c < ' ' || (c >= 0x7f && c < 0xa0))
            *to++ = ' ';
        else
            to = mempcpy(to, text.bytes, length);
    }
}

bool px_script_blame(const px_script *script, const px_token *token, px_error *error)
{
    if (error->lacks_memory)
        return false;
    const char *begin = script->text.bytes, *end = begin + script->text.length;
    const char *caret = token->text.bytes, *first = caret, *last = caret;
    while (first > begin && !px_is_line_end(first[-1]) &&
           (caret - first < CONTEXT_BYTES || continues_character(*first)))
        first--;
    while (last < end && !px_is_line_end(*last) &&
           (last - caret < CONTEXT_BYTES || continues_character(*last)))
        last++;

    char shown[2 * CONTEXT_BYTES + 16] = "";
    copy_printable(shown, (px_span){first, px_min((size_t)(last - first), sizeof shown - 1)});
    const px_error cause = *error;
    px_error_set(error, cause.status, "%s:%zu: %s\n    %s\n    %*s^", script->file, token->line,
                 cause.message, shown,
                 (int)px_text_width((px_span){first, (size_t)(caret - first)}), "");
    return false;
}

static char peek(const lexer *l, size_t ahead)
{
    return (char)(ahead < l->rest.length ? l->rest.bytes[ahead] : '\0');
}

/* Letters of any script count, but not the signs that a word processor puts in. */
static size_t letter_length(px_span text)
{
    uint32_t c = 0;
    const size_t length = px_utf8_decode(text, &c);
    const bool is_letter = c < 0x80
                               ? isalpha((int)c) || c == '_'
                               : c == 0xb5 || (c >= 0xc0 && c < 0x2000 && c != 0xd7 && c != 0xf7) ||
                                     (c >= 0x3040 && c < 0xfe00);
    return is_letter ? length : 0;
}

/* The @ is for the columns of --witness. */
static size_t name_length(px_span text)
{
    size_t length = 0;
    for (size_t step = 1; length < text.length && step > 0; length += step)
        step = px_is_digit(text.bytes[length]) || text.bytes[length] == '@'
                   ? 1
                   : letter_length(px_span_after(text, length));
    return length;
}

static bool read_number(lexer *l, px_token *token)
{
    const bool hexadecimal = peek(l, 0) == '0' && tolower((unsigned char)peek(l, 1)) == 'x';
    size_t length = 1;
    for (;; length++) {
        const char c = peek(l, length);
        const bool in_exponent =
            tolower((unsigned char)peek(l, length - 1)) == (hexadecimal ? 'p' : 'e');
        if (!isalnum((unsigned char)c) && !(c == '.' && peek(l, length + 1) != '.') &&
            !(in_exponent && (c == '+' || c == '-')))
            break;
    }
    const px_span text = {l->rest.bytes, length};
    token->kind = PX_TOKEN_NUMBER;
    token->text = text;
    if (hexadecimal &&
        px_from_chars(text.bytes + 2, text.bytes + length, true, &token->number) == PX_CHARS_OK &&
        isfinite(token->number))
        return true;
    const px_reading reading = px_parse_number(text, &token->number);
    return reading == PX_NUMBER ||
           px_fail(l->error, "\"%s\" %s", px_excerpt_of(text).text,
                   reading == PX_OVERFLOW ? px_number_complaint(text)
                                          : "is not a number; a product needs a *");
}

static bool read_quoted(lexer *l, px_token *token)
{
    const char quote = peek(l, 0);
    size_t length = 1;
    for (; peek(l, length) != quote; length++)
        if (length >= l->rest.length || px_is_line_end(peek(l, length)))
            return px_fail(l->error, "this quote is never closed");
    token->kind = quote == '`' ? PX_TOKEN_QUOTED_NAME : PX_TOKEN_STRING;
    token->text = (px_span){l->rest.bytes + 1, length - 1};
    return true;
}

static bool read_symbol(lexer *l, px_token *token)
{
    static const char *const strangers[][2] = {
        {"**", "^"},      {"&&", "and"},    {"||", "or"},    {"=<", "<="},     {"=>", ">="},
        {"<>", "!="},     {"//", "#"},      {"%", "fmod()"}, {"\u2212", "-"},  {"\u2013", "-"},
        {"\u00d7", "*"},  {"\u00b7", "*"},  {"\u00f7", "/"}, {"\u2264", "<="}, {"\u2265", ">="},
        {"\u2260", "!="}, {"\u00b2", "^2"}, {"\u00b3", "^3"}};
    static const char *const symbols[] = {"<=", ">=", "==", "!=", "..", "+", "-",
                                          "*",  "/",  "^",  "<",  ">",  "=", "(",
                                          ")",  "[",  "]",  "{",  "}",  ",", ":"};
    for (size_t i = 0; i < PX_LENGTH(strangers); i++)
        if (px_span_starts(l->rest, strangers[i][0]))
            return px_fail(l->error, "\"%s\" means nothing here; write %s", strangers[i][0],
                           strangers[i][1]);
    for (size_t i = 0; i < PX_LENGTH(symbols); i++) {
        if (!px_span_starts(l->rest, symbols[i]))
            continue;
        token->kind = PX_TOKEN_SYMBOL;
        token->text.length = strlen(symbols[i]);
        l->depth += strchr("([{", peek(l, 0)) != NULL;
        l->depth -= l->depth > 0 && strchr(")]}", peek(l, 0));
        return true;
    }
    uint32_t character;
    const px_span stray = {l->rest.bytes, px_max(1, px_utf8_decode(l->rest, &character))};
    return px_fail(l->error, "\"%s\" means nothing here", px_excerpt_of(stray).text);
}

/* A statement goes on inside brackets, and after an operator. */
static bool statement_goes_on(const lexer *l)
{
    if (l->depth > 0 || l->script->count == 0)
        return true;
    const px_token *last = &l->script->tokens[l->script->count - 1];
    if (last->kind == PX_TOKEN_NAME)
        return px_span_is(last->text, "and") || px_span_is(last->text, "or");
    return last->kind == PX_TOKEN_SYMBOL && !strchr(")]}", last->text.bytes[0]);
}

static void skip_space(lexer *l)
{
    static const char no_break[] = "\u00a0";
    for (;;) {
        const char c = peek(l, 0);
        if (px_is_blank(c)) {
            l->rest = px_span_after(l->rest, 1);
        } else if (px_span_starts(l->rest, no_break)) {
            l->rest = px_span_after(l->rest, strlen(no_break));
        } else if (c == '#') {
            px_span after = l->rest;
            l->rest = px_span_after(l->rest, px_span_take_line(&after).length);
        } else if (c == '\\' ? px_is_line_end(peek(l, 1))
                             : px_is_line_end(c) && statement_goes_on(l)) {
            px_span_take_line(&l->rest);
            l->line++;
        } else {
            return;
        }
    }
}

/* Reads the token at the start of the rest, and moves past it. */
static bool read_token(lexer *l, px_token *token)
{
    const char c = peek(l, 0);
    bool ok = true;
    if (px_is_line_end(c)) {
        token->kind = PX_TOKEN_SEPARATOR;
        px_span_take_line(&l->rest);
        l->line++;
        return true;
    }
    if (c == ';') {
        token->kind = PX_TOKEN_SEPARATOR;
        token->text.length = 1;
    } else if (px_is_digit(c) || (c == '.' && px_is_digit(peek(l, 1)))) {
        ok = read_number(l, token);
    } else if (letter_length(l->rest) > 0) {
        token->kind = PX_TOKEN_NAME;
        token->text.length = name_length(l->rest);
    } else if (c == '"' || c == '\'' || c == '`') {
        ok = read_quoted(l, token);
    } else {
        ok = read_symbol(l, token);
    }
    const size_t quote = (size_t)(token->text.bytes - l->rest.bytes);
    l->rest = px_span_after(l->rest, token->text.length + 2 * quote);
    return ok;
}

/* Errors at the end point just past the last token, not at a blank line below it. */
static px_token end_token(const px_script *script)
{
    if (script->count == 0)
        return (px_token){.text = {script->text.bytes, 0}, .line = script->first_line};
    const px_token *last = &script->tokens[script->count - 1];
    return (px_token){.text = px_span_after(last->text, last->text.length), .line = last->line};
}

bool px_tokenize(px_script *script, px_error *error)
{
    lexer l = {script, script->text, script->first_line, 0, error};
    for (;;) {
        if (!PX_RESERVE(script->tokens, script->capacity, script->count + 1))
            return px_fail_memory(error);
        skip_space(&l);
        px_token token = {.text = {l.rest.bytes, 0}, .line = l.line};
        if (l.rest.length == 0)
            token = end_token(script);
        else if (!read_token(&l, &token))
            return px_script_blame(script, &token, error);
        script->tokens[script->count++] = token;
        if (token.kind == PX_TOKEN_END)
            return true;
    }
}

void px_script_free(px_script *script)
{
    free(script->tokens);
    *script = (px_script){0};
}
