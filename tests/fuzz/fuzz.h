/* What the harnesses share. Each takes any bytes at all, and aborts if a promise is broken. */
#ifndef PX_TESTS_FUZZ_H
#define PX_TESTS_FUZZ_H

#include "base/monitor.h"
#include "base/text.h"

#include <math.h>

typedef void harness(px_span input);
harness fuzz_table, fuzz_problem, fuzz_model, fuzz_libsvm, fuzz_checkpoint, fuzz_log, fuzz_network,
    fuzz_node, fuzz_worker, fuzz_ranks;

/* The error of the latest call that failed. */
extern px_error failure;

_Noreturn void give_up(const char *file, int line, const char *format, ...) PX_PRINTF(3, 4);
#define EXPECT(condition, ...) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, __VA_ARGS__))
#define MUST(call) EXPECT(call, "%s: %s", #call, failure.message)

/* For a call that may refuse its input, but only with a message that is fit for a terminal. */
bool accepted(bool ok);

/* Holds notes to the same. */
extern const px_monitor proofreader;

/* An input of several files has a line of %% after each but the last. Any further are empty. */
px_span take_part(px_span *input);

/* A copy from malloc() with no byte to spare, so that a sanitizer sees any read beyond it. */
char *copy_exactly(px_span bytes);

/* The same for a message, which has a terminator. */
px_text text_exactly(px_span bytes);

bool is_utf8(px_span text);

/* Puts the bytes in the current folder, under this name, which it returns. */
const char *write_file(const char *name, px_span bytes);

void expect_same_text(const px_text *found, const px_text *expected);

static inline bool same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

#endif
