#include "learn/data/encoding.h"

#include <stdio.h>
#include <stdlib.h>

px_feature_name px_numbered_feature(const px_encoding *encoding, size_t feature)
{
    px_feature_name name;
    snprintf(name.text, sizeof name.text, "f%zu", feature + !encoding->zero_based);
    return name;
}

size_t px_input_of(const px_encoding *encoding, size_t feature, size_t *category)
{
    size_t input = 0;
    for (; feature >= px_input_width(&encoding->inputs[input]); input++)
        feature -= px_input_width(&encoding->inputs[input]);
    *category = feature;
    return input;
}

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

bool px_has_model_columns(const px_header *header)
{
    return px_header_exact(header, "part") == 0 && px_header_exact(header, "name") == 1 &&
           px_header_exact(header, "value") == 2;
}

bool px_refuse_model(const px_header *header, px_error *error)
{
    return px_fail(error,
                   "%s: this is a model, not data; give it to model-apply as the first operand",
                   header->file);
}
