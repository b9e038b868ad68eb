/* A network's names as a model may hold them: harmless, short and still distinct. */
#ifndef PX_FLOW_GLPK_LABELS_H
#define PX_FLOW_GLPK_LABELS_H

#include "flow/glpk/language.h"
#include "flow/network/network.h"

/* In MathProg they are strings, with their quotes; otherwise they are parts of identifiers. */
typedef struct {
    px_names nodes, scenarios;
    px_text legend; /* comments that say what the changed ones stand for */
} px_labels;

/* The labels must start zeroed. */
PX_MUST_USE bool px_label_network(px_labels *labels, const px_network *network,
                                  px_model_language language, px_error *error);
void px_labels_free(px_labels *labels);

static inline const char *px_label(const px_names *labels, size_t number)
{
    return px_names_get(labels, number).bytes;
}

#endif
