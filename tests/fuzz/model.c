/* A model of any kind, whose checksum is put right. Whatever loads is applied. */
#include "apply.h"
#include "fuzz.h"
#include "table/scan.h"

#include <inttypes.h>
#include <stdlib.h>

/* Gives the model another last row, unless it has none or cannot be scanned. */
static void seal(px_span model, px_text *sealed)
{
    static const char last[] = "end,checksum,";
    static const size_t places[] = {0, 1, 2};
    const char *end = memmem(model.bytes, model.length, last, strlen(last));
    const px_span body = {model.bytes, end ? (size_t)(end - model.bytes) : model.length};
    PX_AUTO(px_scanner) scanner = {.delimiter = ',', .width = PX_LENGTH(places), .places = places};
    px_rows rows = {.file = "model", .text = copy_exactly(body), .width = scanner.width};
    px_text_add(sealed, body);
    if (end && px_scan(&scanner, &rows, body.length, &(px_error){0})) {
        px_checksum checksum = {0};
        for (size_t i = 1; i < rows.count; i++)
            px_checksum_add(&checksum,
                            &(px_model_row){px_rows_cell(&rows, i, 0), px_rows_cell(&rows, i, 1),
                                            px_rows_cell(&rows, i, 2)});
        px_text_format(sealed, "%s%016" PRIx64 "\n", last, checksum.sum);
    }
    free(rows.text);
}

void fuzz_model(px_span input)
{
    PX_AUTO(px_text) sealed = {0}, results = {0};
    PX_AUTO(px_model) model = {0};
    seal(input, &sealed);
    if (accepted(px_model_load(&model, write_file("model", px_text_span(&sealed)), NULL, &failure)))
        apply_model(&model, input.length, &results);
}
