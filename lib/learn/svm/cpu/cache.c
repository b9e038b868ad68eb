#include "learn/svm/cpu/cache.h"

bool px_shelf_start(px_shelf *shelf, px_row_store *store, const px_points *points, size_t keys,
                    px_simd simd, px_arena *arena, px_error *error)
{
    shelf->store = store;
    shelf->slot_of = PX_NEW(arena, uint32_t, keys);
    shelf->key_in = PX_NEW(arena, uint32_t, keys + 1);
    shelf->last_use = PX_NEW(arena, uint64_t, keys + 1);
    shelf->batch.rows = PX_NEW(arena, const void *, keys);
    return px_probes_start(&shelf->batch.probes, points, simd, error);
}

void px_shelf_assign(px_shelf *shelf, px_side side, px_side columns, char *memory, size_t slots,
                     bool downwards)
{
    for (; shelf->used > 0; shelf->used--)
        shelf->slot_of[shelf->key_in[shelf->used]] = 0;
    shelf->side = side;
    shelf->columns = columns;
    shelf->row_bytes = columns.count * px_value_size(shelf->batch.probes.points->precision);
    shelf->memory = downwards ? memory - shelf->row_bytes : memory;
    shelf->stride = (downwards ? -1 : 1) * (ptrdiff_t)shelf->row_bytes;
    shelf->passing = px_min(px_divide_up(slots, 4), PX_MOST_PROBES);
    shelf->keeping = slots - shelf->passing;
    shelf->hand = 0;
}

static void *row_in(const px_shelf *shelf, size_t slot)
{
    return shelf->memory + (ptrdiff_t)(slot - 1) * shelf->stride;
}

void px_shelf_begin(px_shelf *shelf, const px_terms *terms)
{
    shelf->clock++;
    for (size_t i = 0; i < terms->count; i++)
        shelf->last_use[shelf->slot_of[terms->keys[i]]] = shelf->clock;
    shelf->turns_left = shelf->keeping;
    shelf->batch.first = shelf->batch.count = 0;
}

/* The oldest row goes first, unless the sum in hand needs it. Returns 0 if it needs them all. */
static size_t free_slot(px_shelf *shelf)
{
    if (shelf->used < shelf->keeping)
        return ++shelf->used;
    while (shelf->turns_left > 0) {
        shelf->turns_left--;
        shelf->hand = shelf->hand % shelf->keeping + 1;
        if (shelf->last_use[shelf->hand] != shelf->clock) {
            shelf->slot_of[shelf->key_in[shelf->hand]] = 0;
            return shelf->hand;
        }
    }
    return 0;
}

static void *claim_slot(px_shelf *shelf, uint32_t key, size_t *passing)
{
    const size_t slot = free_slot(shelf);
    if (slot == 0)
        return *passing < shelf->passing ? row_in(shelf, shelf->keeping + ++*passing) : NULL;
    shelf->slot_of[key] = (uint32_t)slot;
    shelf->key_in[slot] = key;
    shelf->last_use[slot] = shelf->clock;
    return row_in(shelf, slot);
}

static void *claim_in_store(px_row_store *store, size_t bytes)
{
    size_t used = atomic_load_explicit(&store->used, memory_order_relaxed);
    while (bytes <= store->pages.size - used)
        if (atomic_compare_exchange_weak(&store->used, &used, used + bytes))
            return store->pages.bytes + used;
    return NULL;
}

void px_shelf_next(px_shelf *shelf, const px_terms *terms)
{
    px_row_batch *batch = &shelf->batch;
    px_row_store *store = shelf->store;
    uint32_t picks[PX_MOST_PROBES];
    size_t missing = 0, passing = 0;
    batch->first += batch->count;
    batch->count = batch->probes.count = 0;
    for (size_t i = batch->first; i < terms->count; i++) {
        const uint32_t key = terms->keys[i], point = terms->points[i];
        const bool own = store->rows && point - shelf->side.first < shelf->side.count;
        void *row = own ? atomic_load_explicit(&store->rows[point], memory_order_acquire) : NULL;
        if (!row && shelf->slot_of[key] != 0)
            row = row_in(shelf, shelf->slot_of[key]);
        if (!row) {
            if (missing == PX_MOST_PROBES)
                break;
            row = own ? claim_in_store(store, shelf->row_bytes) : NULL;
            batch->shared[missing] = row;
            if (!row)
                row = claim_slot(shelf, key, &passing);
            if (!row)
                break;
            batch->fresh[missing] = row;
            picks[missing++] = point;
        }
        batch->rows[batch->count++] = row;
    }
    if (missing > 0)
        px_probes_pick(&batch->probes, picks, missing);
}

/* If two workers have computed the same row, either copy will do. */
void px_shelf_publish(px_shelf *shelf)
{
    const px_row_batch *batch = &shelf->batch;
    for (size_t i = 0; i < batch->probes.count; i++)
        if (batch->shared[i])
            atomic_store_explicit(&shelf->store->rows[batch->probes.picks[i]], batch->fresh[i],
                                  memory_order_release);
}
