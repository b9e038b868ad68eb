#include "base/pages.h"

#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

bool px_pages_take(px_pages *pages, size_t size, px_error *error)
{
    /* Enough for whole huge pages at both ends. */
    const size_t mapped = size + 2 * HUGE_PAGE;
    char *mapping = mmap(NULL, mapped, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return px_fail_memory(error);
    *pages = (px_pages){mapping + -(uintptr_t)mapping % HUGE_PAGE, size, mapping, mapped};
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE / 2)
        madvise(mapping, mapped, MADV_HUGEPAGE);
#endif
    return true;
}

void px_prefer_huge_pages(void *memory, size_t size)
{
    const size_t lead = -(uintptr_t)memory % HUGE_PAGE;
    if (!memory || size < lead + HUGE_PAGE)
        return;
#ifdef MADV_HUGEPAGE
    madvise((char *)memory + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}

void px_pages_free(px_pages *pages)
{
    if (pages->mapping)
        munmap(pages->mapping, pages->mapped);
    *pages = (px_pages){0};
}
