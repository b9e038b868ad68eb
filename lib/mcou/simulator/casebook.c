#include "mcou/simulator/casebook.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

const char *const px_case_endings[PX_CASE_ENDINGS] = {
    [PX_CASE_OK] = "ok",           [PX_CASE_CRASHED] = "crashed", [PX_CASE_TIMEOUT] = "timeout",
    [PX_CASE_FLOOD] = "flood",     [PX_CASE_GARBLED] = "garbled", [PX_CASE_MISSING] = "missing",
    [PX_CASE_SKIPPED] = "skipped",
};

bool px_casebook_enter(px_casebook *book, const double *inputs, size_t *number, px_error *error)
{
    book->key.length = 0;
    for (size_t i = 0; i < book->input_count; i++) {
        /* What is written alike is one case: 0 and -0, and every NaN. */
        const double value = isnan(inputs[i]) ? NAN : inputs[i] + 0.0;
        px_text_add(&book->key, (px_span){(const char *)&value, sizeof value});
    }
    const size_t count = book->cases.count;
    if (!PX_RESERVE(book->statuses, book->capacity, count + 1))
        return px_fail_memory(error);
    book->statuses[count] = PX_CASE_NEW;
    return px_text_check(&book->key, error) &&
           px_matrix_resize(&book->outputs, count + 1, book->output_count, error) &&
           px_names_add(&book->cases, px_text_span(&book->key), number, error);
}

void px_casebook_set(px_casebook *book, size_t number, px_case_status status, const double *outputs)
{
    book->statuses[number] = status;
    /* The log has no -0, and a rerun is to give the same results. */
    for (size_t i = 0; i < book->output_count; i++)
        px_row(&book->outputs, number)[i] = outputs[i] + 0.0;
}

size_t px_casebook_size(const px_casebook *book)
{
    return book->cases.bytes.capacity + book->outputs.capacity * sizeof(double) +
           (book->cases.capacity + book->cases.slot_count) * sizeof(size_t);
}

void px_casebook_free(px_casebook *book)
{
    px_names_free(&book->cases);
    px_matrix_free(&book->outputs);
    px_text_free(&book->key);
    free(book->statuses);
    *book = (px_casebook){.input_count = book->input_count, .output_count = book->output_count};
}
