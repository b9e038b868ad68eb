#include "mcou/simulator/cells.h"

#include "table/number.h"

void px_add_text_cell(px_text *text, const char *cell)
{
    const px_span span = px_span_of(cell);
    const bool quoted =
        strpbrk(cell, ",\"\r\n") || *cell == '#' || px_span_trim(span).length < span.length;
    px_text_repeat(text, "\"", quoted);
    for (; *cell; cell++)
        px_text_add(text, *cell == '"' ? px_span_of("\"\"") : (px_span){cell, 1});
    px_text_put(text, quoted ? "\"," : ",");
}

void px_add_number_cells(px_text *text, const double *values, size_t count)
{
    char *end = px_text_room(text, count * (PX_NUMBER_SIZE + 1));
    if (!end)
        return;
    for (size_t i = 0; i < count; i++) {
        end = px_format_number(end, values[i]);
        *end++ = ',';
    }
    text->length = (size_t)(end - text->bytes);
}

void px_end_row(px_text *text)
{
    if (text->length > 0)
        text->bytes[text->length - 1] = '\n';
}
