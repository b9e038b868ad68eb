/* A set of strings, numbered from 0 in the order of their arrival. */
#ifndef PX_BASE_NAMES_H
#define PX_BASE_NAMES_H

#include "base/text.h"

typedef struct {
    size_t count;
    px_text bytes; /* every name, each with a terminator */
    size_t *ends, capacity;
    struct px_name_slot *slots; /* a hash table */
    size_t slot_count;
} px_names;

/* The name's number, or PX_NONE. */
size_t px_names_find(const px_names *names, px_span name);

/* The same for a batch, with UINT32_MAX for none. It is faster, as their cache misses overlap. */
enum { PX_NAME_BATCH = 32 };
void px_names_find_batch(const px_names *names, const px_span *batch, size_t count,
                         uint32_t *numbers);

/* Gives the name's number, after adding the name if it is new. */
PX_MUST_USE bool px_names_add(px_names *names, px_span name, size_t *number, px_error *error);

/* The name is followed by a terminator, and lasts until the next one is added. */
px_span px_names_get(const px_names *names, size_t number);

void px_names_free(px_names *names);

#endif
