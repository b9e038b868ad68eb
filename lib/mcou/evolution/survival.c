#include "mcou/evolution/survival.h"

#include "base/memory.h"
#include "mcou/evolution/thin.h"

bool px_survive(const px_matrix *scores, const uint32_t *ranks, size_t wanted, bool *survives,
                px_error *error)
{
    const size_t count = scores->rows;
    PX_AUTO(px_arena) scratch = {0};
    uint32_t *sizes = PX_NEW(&scratch, uint32_t, count + 3); /* of each rank */
    uint32_t *contested = PX_NEW(&scratch, uint32_t, count);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t row = 0; row < count; row++)
        sizes[ranks[row]]++;

    size_t last = 1, room = wanted, size = 0;
    for (; last <= count + 1 && sizes[last] <= room; last++)
        room -= sizes[last];
    for (uint32_t row = 0; row < count; row++) {
        survives[row] = ranks[row] < last;
        if (ranks[row] == last)
            contested[size++] = row;
    }
    if (size == 0 || room == 0)
        return true;
    if (px_standing_of(scores, contested[0]) == PX_IS_FEASIBLE)
        return px_thin(scores, contested, size, room, survives, error);
    for (size_t i = 0; i < room; i++)
        survives[contested[i]] = true;
    return true;
}
