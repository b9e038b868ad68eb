#include "flow/glpk/language.h"

#include "base/text.h"

static bool ends_in(px_span name, const char *ending)
{
    const px_span end = px_span_of(ending);
    return name.length >= end.length &&
           px_span_equal_caseless(px_span_after(name, name.length - end.length), end);
}

bool px_names_gzip(const char *path)
{
    return ends_in(px_span_of(path), ".gz");
}

px_model_language px_language_of(const char *path)
{
    px_span name = px_span_of(path);
    if (px_names_gzip(path))
        name.length -= strlen(".gz");
    if (ends_in(name, ".mod"))
        return PX_MATHPROG;
    if (ends_in(name, ".lp"))
        return PX_CPLEX_LP;
    return ends_in(name, ".mps") ? PX_MPS : PX_NO_MODEL;
}
