#include "table/draft.h"

#include <stdlib.h>

bool px_draft_declare(px_draft *draft, px_writer *writer, const char *name, px_error *error)
{
    return px_header_add(&draft->header, px_span_of(name), error) &&
           px_writer_pass(writer, &draft->header, draft->header.count - 1, error);
}

bool px_draft_add(px_draft *draft, px_span cell, px_error *error)
{
    if (cell.length > UINT32_MAX - draft->text.length)
        return px_fail(error, "the result has more than 4 GiB of text; use fewer or shorter names");
    if (!PX_RESERVE(draft->cells, draft->capacity, draft->cell_count + 1))
        return px_fail_memory(error);
    draft->cells[draft->cell_count++] =
        (px_cell){(uint32_t)draft->text.length, (uint32_t)cell.length};
    px_text_add(&draft->text, cell);
    return px_text_check(&draft->text, error);
}

bool px_draft_flush(px_draft *draft, px_writer *writer, px_error *error)
{
    const px_rows rows = {.header = &draft->header,
                          .count = draft->numbers.rows,
                          .width = draft->header.count,
                          .text = (char *)px_text_span(&draft->text).bytes,
                          .cells = draft->cells};
    const bool written = px_writer_write(writer, &rows, &draft->numbers, error);
    draft->text.length = draft->cell_count = draft->numbers.rows = 0;
    return written;
}

void px_draft_free(px_draft *draft)
{
    px_header_free(&draft->header);
    px_text_free(&draft->text);
    free(draft->cells);
    px_matrix_free(&draft->numbers);
}
