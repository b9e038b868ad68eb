/* A simulator's log. If it opens, it must take one more case, and then still have all the others.
 */
#include "mcou/simulator/log.h"
#include "fuzz.h"

/* As in tests/formats/simulator-log-1.csv. */
static const char *const inputs[] = {"width", "load", "limit", "half"}, *const outputs[] = {
                                                                            "stress"};
static const uint64_t FINGERPRINT = 0x797c5c5ee38cca90;

static void describe(px_text *description, const px_casebook *book)
{
    for (size_t i = 0; i < book->cases.count; i++) {
        px_text_add(description, px_names_get(&book->cases, i));
        px_text_format(description, "%a\n", px_row(&book->outputs, i)[0] + 0.0);
    }
}

/* Describes the cases that the log has, after adding the entry if there is one. */
static bool visit(const char *path, const px_log_entry *entry, px_text *description)
{
    const px_simulator_options options = {.log_path = path};
    const px_simulation simulation = {&options,           inputs,       outputs, PX_LENGTH(inputs),
                                      PX_LENGTH(outputs), &proofreader, NULL};
    PX_AUTO(px_casebook) book = {.input_count = PX_LENGTH(inputs),
                                 .output_count = PX_LENGTH(outputs)};
    PX_AUTO(px_log) log = {0};
    if (!px_log_open(&log, &simulation, FINGERPRINT, &book, &failure))
        return false;
    if (entry) {
        size_t number;
        px_log_add(&log, entry);
        MUST(px_log_flush(&log, &failure) &&
             px_casebook_enter(&book, entry->inputs, &number, &failure));
        px_casebook_set(&book, number, PX_CASE_LOGGED, entry->outputs);
    }
    describe(description, &book);
    return true;
}

void fuzz_log(px_span input)
{
    const px_log_entry entry = {.inputs = (double[]){0.1, -2, 1e300, 4},
                                .outputs = (double[]){1.0 / 3},
                                .message = "it said \"\u00e9, well\""};
    const char *path = write_file("log.csv", input);
    PX_AUTO(px_text) expected = {0}, found = {0};
    if (!accepted(visit(path, &entry, &expected)))
        return;
    MUST(visit(path, NULL, &found));
    expect_same_text(&found, &expected);
}
