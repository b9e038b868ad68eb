#include "learn/data/encoding.h"

#include <stdlib.h>

void px_encoding_free(px_encoding *encoding)
{
    for (size_t i = 0; encoding->inputs && i < encoding->input_names.count; i++)
        px_names_free(&encoding->inputs[i].categories);
    free(encoding->inputs);
    px_names_free(&encoding->input_names);
    px_scaling_free(&encoding->scaling);
    px_names_free(&encoding->targets);
    px_names_free(&encoding->classes);
    *encoding = (px_encoding){0};
}
