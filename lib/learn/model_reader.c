#include "learn/model_reader.h"

#include <stdarg.h>
#include <stdio.h>

bool px_malformed(const px_section *section, px_error *error, const char *format, ...)
{
    char complaint[PX_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    return px_fail(error, "%s: the model is malformed in its \"%s\" rows: %s", section->file,
                   section->part, complaint);
}

static bool find(const px_section *section, const char *name, px_section *found, px_error *error)
{
    for (*found = *section; found->count > 0; found->count--, found->rows++)
        if (px_span_is(found->rows->name, name))
            return true;
    return px_malformed(section, error, "\"%s\" is missing", name);
}

static const px_model_row *take_row(px_section *section, px_error *error)
{
    if (section->count == 0) {
        px_malformed(section, error, "there are too few");
        return NULL;
    }
    section->count--;
    return section->rows++;
}

static bool refuse_value(const px_section *section, const px_model_row *row, px_span value,
                         px_error *error)
{
    return px_malformed(section, error, "\"%s\" cannot have the value \"%s\"",
                        px_excerpt_of(row->name).text, px_excerpt_of(value).text);
}

bool px_take_count(px_section *section, size_t most, size_t *count, px_error *error)
{
    const px_model_row *row = take_row(section, error);
    return row && (px_word_count(row->value, most, count) ||
                   refuse_value(section, row, row->value, error));
}

static bool take_list(px_section *section, void *numbers, px_storage storage, size_t count,
                      px_error *error)
{
    size_t taken = 0;
    do {
        const px_model_row *row = take_row(section, error);
        if (!row)
            return false;
        for (px_span list = row->value, word; px_take_word(&list, &word); taken++) {
            if (taken == count)
                return px_malformed(section, error, "\"%s\" has too many numbers",
                                    px_excerpt_of(row->name).text);
            double number;
            if (!px_word_number(word, &number) || (storage == PX_FLOATS && isinf((float)number)))
                return refuse_value(section, row, word, error);
            px_store(numbers, storage, taken, number);
        }
        if (taken < count && (section->count == 0 || !px_span_equal(row[1].name, row->name)))
            return px_malformed(section, error, "\"%s\" has too few numbers",
                                px_excerpt_of(row->name).text);
    } while (taken < count);
    return true;
}

bool px_expect_row(const px_section *section, const char *name, px_error *error)
{
    return (section->count > 0 && px_span_is(section->rows->name, name)) ||
           px_malformed(section, error, "\"%s\" is missing, or out of order", name);
}

bool px_take_numbers(px_section *section, double *numbers, size_t count, px_error *error)
{
    return take_list(section, numbers, PX_DOUBLES, count, error);
}

bool px_take_floats(px_section *section, float *numbers, size_t count, px_error *error)
{
    return take_list(section, numbers, PX_FLOATS, count, error);
}

bool px_get_cell(const px_section *section, const char *name, px_span *cell, px_error *error)
{
    px_section found;
    if (!find(section, name, &found, error))
        return false;
    *cell = found.rows->value;
    return true;
}

bool px_get_number(const px_section *section, const char *name, double *number, px_error *error)
{
    px_section found;
    return find(section, name, &found, error) && px_take_numbers(&found, number, 1, error);
}

bool px_get_count(const px_section *section, const char *name, size_t most, size_t *count,
                  px_error *error)
{
    px_section found;
    return find(section, name, &found, error) && px_take_count(&found, most, count, error);
}

bool px_get_choice(const px_section *section, const char *name, const char *const *choices,
                   int *choice, px_error *error)
{
    px_section found;
    if (!find(section, name, &found, error))
        return false;
    for (*choice = 0; choices[*choice]; ++*choice)
        if (px_span_is(found.rows->value, choices[*choice]))
            return true;
    return refuse_value(section, found.rows, found.rows->value, error);
}

bool px_add_model_name(const px_section *section, px_span cell, px_names *names, px_error *error)
{
    PX_AUTO(px_text) name = {0};
    const size_t known = names->count;
    size_t number;
    if (!px_unescape_name(&name, cell))
        return px_malformed(section, error, "\"%s\" has a bad escape", px_excerpt_of(cell).text);
    return px_text_check(&name, error) &&
           px_names_add(names, px_text_span(&name), &number, error) &&
           (number == known ||
            px_malformed(section, error, "\"%s\" is there twice", px_excerpt_of(cell).text));
}

size_t px_section_room(const px_section *section)
{
    size_t room = 0;
    for (size_t i = 0; i < section->count; i++)
        room += (section->rows[i].value.length + 1) / 2;
    return room;
}
