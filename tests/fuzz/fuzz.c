/* libFuzzer's entry points, and what the harnesses share. */
#include "fuzz.h"

#include "base/descriptor.h"
#include "entry.h"

#include <fcntl.h>
#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const struct {
    const char *option;
    harness *run;
} harnesses[] = {
    {"--table", fuzz_table},   {"--problem", fuzz_problem},       {"--model", fuzz_model},
    {"--libsvm", fuzz_libsvm}, {"--checkpoint", fuzz_checkpoint}, {"--log", fuzz_log},
#ifdef PX_FUZZ_NETWORK
    {"--ranks", fuzz_ranks},   {"--network", fuzz_network},
#endif
#ifdef PX_FUZZ_SERVE
    {"--node", fuzz_node},     {"--worker", fuzz_worker},
#endif
};

static harness *chosen;
px_error failure;

/* libFuzzer leaves options with two dashes alone. */
/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    for (size_t i = 0; *argc > 1 && i < PX_LENGTH(harnesses); i++)
        if (strcmp((*argv)[1], harnesses[i].option) == 0)
            chosen = harnesses[i].run;
    if (!chosen) {
        fputs("the first argument must name a harness that is built, as in --table\n", stderr);
        exit(PX_USAGE);
    }
    omp_set_num_threads(1);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    failure = (px_error){0};
    chosen((px_span){(const char *)bytes, length});
    return 0;
}

void give_up(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: broken promise: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

static void proofread(const char *message)
{
    EXPECT(*message, "an empty message");
    EXPECT(is_utf8(px_span_of(message)), "a message that is not UTF-8: %s", message);
    for (const uint8_t *c = (const uint8_t *)message; *c; c++)
        EXPECT((*c >= ' ' || *c == '\n') && *c != 0x7f && (*c != 0xc2 || c[1] >= 0xa0),
               "a control code in: %s", message);
}

bool accepted(bool ok)
{
    if (ok)
        return true;
    EXPECT(failure.status != PX_OK, "a failure without an error");
    proofread(failure.message);
    failure.status = PX_OK;
    return false;
}

static void tell(void *context, px_verbosity verbosity, const char *message)
{
    (void)context, (void)verbosity;
    proofread(message);
}

static bool go_on(void *context, double share, const char *status)
{
    (void)context, (void)share, (void)status;
    return true;
}

const px_monitor proofreader = {tell, go_on, NULL};

px_span take_part(px_span *input)
{
    static const char mark[] = "%%\n";
    const char *end = memmem(input->bytes, input->length, mark, strlen(mark));
    const px_span part = {input->bytes, end ? (size_t)(end - input->bytes) : input->length};
    *input = px_span_after(*input, part.length + (end ? strlen(mark) : 0));
    return part;
}

char *copy_exactly(px_span bytes)
{
    char *copy = malloc(px_max(1, bytes.length));
    EXPECT(copy, "out of memory");
    return memcpy(copy, bytes.bytes, bytes.length);
}

px_text text_exactly(px_span bytes)
{
    char *copy = calloc(bytes.length + 1, 1);
    EXPECT(copy, "out of memory");
    return (px_text){memcpy(copy, bytes.bytes, bytes.length), bytes.length, bytes.length + 1,
                     false};
}

bool is_utf8(px_span text)
{
    uint32_t character;
    for (size_t length; text.length > 0; text = px_span_after(text, length)) {
        length = (uint8_t)*text.bytes < 0x80 ? 1 : px_utf8_decode(text, &character);
        if (length == 0)
            return false;
    }
    return true;
}

const char *write_file(const char *name, px_span bytes)
{
    const int descriptor = open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    EXPECT(descriptor >= 0 && px_write_all(descriptor, bytes) &&
               ftruncate(descriptor, (off_t)bytes.length) == 0 && close(descriptor) == 0,
           "cannot write %s", name);
    return name;
}

void expect_same_text(const px_text *found, const px_text *expected)
{
    const px_span a = px_text_span(found), b = px_text_span(expected);
    EXPECT(px_span_equal(a, b), "found\n%.*s\nbut expected\n%.*s", (int)a.length, a.bytes,
           (int)b.length, b.bytes);
}
