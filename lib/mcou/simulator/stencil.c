#include "mcou/simulator/stencil.h"

#include "base/memory.h"
#include "base/suggest.h"
#include "mcou/simulator/field.h"

#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_PLACEHOLDER = 256 };

/* A part of the text that is replaced. */
typedef struct px_blank {
    px_span place;
    size_t input; /* PX_NONE: by nothing */
    px_field field;
    bool quoted;
} blank;

typedef struct {
    px_stencil *stencil;
    const px_names *inputs;
    const px_monitor *monitor; /* NULL once it has been told of a stranger */
} parser;

static size_t line_of(const px_stencil *stencil, px_span place)
{
    const char *start = stencil->text.bytes;
    return 1 + px_count_lines((px_span){start, (size_t)(place.bytes - start)});
}

static bool blame(const px_stencil *stencil, px_span place, px_error *error)
{
    if (stencil->is_command)
        return px_fail_within(error, "%s: %s: ", stencil->name, px_excerpt_of(place).text);
    return px_fail_within(error, "%s:%zu: %s: ", stencil->name, line_of(stencil, place),
                          px_excerpt_of(place).text);
}

/*
 * Whether a shell would meet the end of `before` outside all quotes. Where that takes more than a
 * look at the quotes (in here-documents, arithmetic, comments and nested commands) the answer is
 * no. That errs on the safe side, as a number holds nothing that is special to a shell.
 */
static bool is_unquoted(px_span before)
{
    char quote = 0;
    for (size_t i = 0; i < before.length; i++) {
        const px_span rest = px_span_after(before, i);
        const char c = rest.bytes[0];
        if (quote && c == quote)
            quote = 0;
        else if (quote == '\'')
            continue;
        else if (c == '\\')
            i++;
        else if (c == '`' ||
                 (quote ? px_span_starts(rest, "$(")
                        : c == '#' || px_span_starts(rest, "<<") || px_span_starts(rest, "((")))
            return false;
        else if (!quote && (c == '\'' || c == '"'))
            quote = c;
    }
    return !quote && (before.length == 0 || before.bytes[before.length - 1] != '\\');
}

static bool is_word(px_span text)
{
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char c = (unsigned char)text.bytes[i];
        if (!(isalpha(c) || c == '_' || c >= 0x80 ||
              (i > 0 && (isdigit(c) || c == '[' || c == ']'))))
            return false;
    }
    return text.length > 0;
}

static bool is_awk_statement(px_span word)
{
    static const char *const statements[] = {"print", "printf",   "next",  "nextfile", "getline",
                                             "exit",  "continue", "break", "return"};
    for (size_t i = 0; i < PX_LENGTH(statements); i++)
        if (px_span_is(word, statements[i]))
            return true;
    return false;
}

/* x[1] and x1 are one name. */
static size_t find_input(const px_names *inputs, px_span name)
{
    const size_t input = px_names_find(inputs, name);
    if (input != PX_NONE || !is_word(name))
        return input;
    char plain[LONGEST_PLACEHOLDER];
    size_t length = 0;
    for (size_t i = 0; i < name.length; i++)
        if (name.bytes[i] != '[' && name.bytes[i] != ']')
            plain[length++] = name.bytes[i];
    return px_names_find(inputs, (px_span){plain, length});
}

/* What follows the colon in {x: 1} or {x:1,y:2} is a value of some other language. */
static bool may_be_format(px_span text)
{
    px_field field;
    px_error unused;
    if (px_field_parse(px_span_trim(text), &field, &unused) && field.style)
        return true;
    for (size_t i = 0; i < text.length; i++)
        if (strchr(" \t,;\"'[", text.bytes[i]))
            return false;
    return text.length > 0;
}

static bool add_blank(px_stencil *stencil, blank b, px_error *error)
{
    if (!PX_RESERVE(stencil->blanks, stencil->capacity, stencil->count + 1))
        return px_fail_memory(error);
    stencil->blanks[stencil->count++] = b;
    return true;
}

static bool check_stranger(parser *p, px_span place, px_span word, px_error *error)
{
    if (!is_word(word) || is_awk_statement(word))
        return true;
    px_suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < p->inputs->count; i++)
        px_suggest(&suggestion, px_names_get(p->inputs, i).bytes);
    if (suggestion.nearest) {
        px_error_set(error, PX_USAGE, "a case has no such name; %s If not, write {!%s",
                     px_suggestion_or(&suggestion, ""),
                     px_excerpt_of(px_span_after(place, 1)).text);
        return blame(p->stencil, place, error);
    }
    px_tell(p->monitor, PX_NOTE, "%s: %s is no name of a case, so it stays as it is",
            p->stencil->name, px_excerpt_of(place).text);
    p->monitor = NULL;
    return true;
}

/* `place` is a pair of braces with no other between them. */
static bool parse_braces(parser *p, px_span place, px_error *error)
{
    px_stencil *stencil = p->stencil;
    px_span name = {place.bytes + 1, place.length - 2}, format = {0};
    const bool escaped = px_span_starts(name, "!");
    name = px_span_after(name, escaped);
    if (find_input(p->inputs, name) == PX_NONE) {
        format = name;
        if (px_span_split(&format, ':', &name) && format.bytes && !may_be_format(format))
            return true;
    }
    blank b = {.place = place, .input = find_input(p->inputs, name)};
    if (escaped)
        return (b.input == PX_NONE && !is_word(name)) ||
               add_blank(stencil, (blank){.place = {place.bytes + 1, 1}, .input = PX_NONE}, error);
    if (b.input == PX_NONE)
        return check_stranger(p, place, name, error);
    if (format.bytes && !px_field_parse(format, &b.field, error))
        return blame(stencil, place, error);
    const px_span before = {stencil->text.bytes, (size_t)(place.bytes - stencil->text.bytes)};
    b.quoted = stencil->is_command && is_unquoted(before);
    return add_blank(stencil, b, error);
}

bool px_stencil_parse(px_stencil *stencil, const px_names *inputs, bool *used,
                      const px_monitor *monitor, px_error *error)
{
    parser p = {stencil, inputs, monitor};
    const char *text = stencil->text.bytes;
    size_t open = PX_NONE;
    for (size_t i = 0; i < stencil->text.length; i++) {
        if (text[i] == '{') {
            open = i > 0 && text[i - 1] == '$' ? PX_NONE : i;
        } else if (text[i] == '}' && open != PX_NONE) {
            const px_span place = {text + open, i + 1 - open};
            if (place.length <= LONGEST_PLACEHOLDER && !parse_braces(&p, place, error))
                return false;
            open = PX_NONE;
        }
    }
    for (size_t i = 0; i < stencil->count; i++)
        if (stencil->blanks[i].input != PX_NONE)
            used[stencil->blanks[i].input] = true;
    return true;
}

bool px_stencil_fill(const px_stencil *stencil, const double *values, px_text *text,
                     px_error *error)
{
    px_span rest = stencil->text;
    for (size_t i = 0; i < stencil->count; i++) {
        const blank *b = &stencil->blanks[i];
        const size_t length = (size_t)(b->place.bytes - rest.bytes);
        px_text_add(text, (px_span){rest.bytes, length});
        rest = px_span_after(rest, length + b->place.length);
        px_text_repeat(text, "'", b->quoted);
        if (b->input != PX_NONE && !px_field_write(&b->field, values[b->input], text, error))
            return blame(stencil, b->place, error);
        px_text_repeat(text, "'", b->quoted);
    }
    px_text_add(text, rest);
    return px_text_check(text, error);
}

void px_stencil_free(px_stencil *stencil)
{
    free(stencil->blanks);
    *stencil = (px_stencil){0};
}
