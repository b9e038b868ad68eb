/* Large stretches of memory straight from the system, which cost nothing until they are touched. */
#ifndef PX_BASE_PAGES_H
#define PX_BASE_PAGES_H

#include "base/error.h"

typedef struct {
    char *bytes; /* zeroed, and aligned to a page */
    size_t size;
    void *mapping;
    size_t mapped;
} px_pages;

/* Asks for huge pages, since faulting small ones in can take longer than filling them. */
PX_MUST_USE bool px_pages_take(px_pages *pages, size_t size, px_error *error);

/* The same request for an array from malloc() that is still untouched. It may go unheeded. */
void px_prefer_huge_pages(void *memory, size_t size);

void px_pages_free(px_pages *pages);

#endif
