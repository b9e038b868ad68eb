/* replay --HARNESS FILE...: runs a harness on each file, and writes scratch files where it runs. */
#include "entry.h"
#include "fuzz.h"
#include "table/source.h"

#include <stdio.h>
#include <stdlib.h>

static void replay(const char *path)
{
    PX_AUTO(px_source) source = {0};
    PX_AUTO(px_text) text = {0};
    MUST(px_source_open(&source, path, &failure) &&
         px_source_read_raw(&source, &text, source.size + 1, &failure));
    char *bytes = copy_exactly(px_text_span(&text));
    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput((const uint8_t *)bytes, text.length);
    free(bytes);
}

int main(int argc, char **argv)
{
    LLVMFuzzerInitialize(&argc, &argv);
    for (int i = 2; i < argc; i++)
        replay(argv[i]);
    return 0;
}
