/*
 * The cache of kernel rows. Each kernel here works on the entries `begin` .. `end` - 1 of a roster,
 * which are no more than the cache has slots.
 */

/* In regression the variables go through the columns twice. */
INLINE uint column_of(uint variable, uint columns)
{
    return variable < columns ? variable : variable - columns;
}

#define CLAIMED (NONE - 1)

/* An empty directory is all NONE: the hand, each column's slot, each slot's column, and pins. */
typedef struct {
    global uint *hand, *slots, *owners, *pins;
    uint capacity;
} directory;

/* Takes the oldest slot that is not pinned. One fetch never brings the hand full circle. */
INLINE uint evict(const directory *d, uint hand, local uint *turns)
{
    uint slot;
    do
        slot = (hand + atomic_inc(turns)) % d->capacity;
    while (d->pins[slot] != NONE);
    if (d->owners[slot] != NONE)
        d->slots[d->owners[slot]] = NONE;
    return slot;
}

/* Copies the ordered points into panels, and fills the last with repeats. */
INLINE void pack(global const order *orders, uint count, uint dimension, global const value *panels,
                 global value *packed)
{
    for (uint base = 0; base < count; base += PANEL)
        for (size_t i = get_local_id(0); i < (size_t)dimension * PANEL; i += get_local_size(0)) {
            const uint lane = i % PANEL, point = orders[min(base + lane, count - 1)].point;
            packed[(size_t)base * dimension + i] =
                panels[(size_t)(point - point % PANEL) * dimension + point % PANEL + (i - lane)];
        }
}

/* One group finds a slot for each entry whose weight is not 0, and orders the missing rows. */
kernel void fetch(uint columns, uint split, uint first, uint second, uint dimension, uint capacity,
                  uint begin, uint end, global roster *list, global uint *entries,
                  global uint *order_count, global order *orders, global const value *panels,
                  global value *packed)
{
    local uint missing, turns;
    if (columns == 0)
        return;
    const directory d = {entries, entries + 1, entries + 1 + columns,
                         entries + 1 + columns + capacity, capacity};
    const uint hand = *d.hand + 1, stop = min(end, list->count);
    if (get_local_id(0) == 0)
        missing = turns = 0;
    synchronise();

    SHARE (i, begin, stop, 1) {
        if (list->weights[i] == 0)
            continue;
        const uint column = column_of(list->variables[i], columns);
        const uint slot = atomic_cmpxchg(d.slots + column, NONE, CLAIMED);
        if (slot == NONE)
            orders[atomic_inc(&missing)].point = column; /* for now */
        else if (slot != CLAIMED)
            atomic_xchg(d.pins + slot, 0);
    }
    synchronise();

    SHARE (i, 0, missing, 1) {
        const uint column = orders[i].point, slot = evict(&d, hand, &turns);
        d.owners[slot] = column;
        d.slots[column] = slot;
        orders[i].point = column < split ? first + column : second + (column - split);
        orders[i].slot = slot;
    }
    synchronise();

    SHARE (i, begin, stop, 1) {
        if (list->weights[i] == 0)
            continue;
        list->slots[i] = d.slots[column_of(list->variables[i], columns)];
        atomic_xchg(d.pins + list->slots[i], NONE);
    }
    if (get_local_id(0) == 0) {
        *d.hand = (hand + turns) % capacity - 1;
        *order_count = missing;
    }
#ifndef SPARSE
    pack(orders, missing, dimension, panels, packed);
#endif
}

/* Copies the entries' rows, at the roster's columns only, into a block that is padded with 0. */
kernel void gather(uint columns, uint begin, uint end, global const roster *restrict list,
                   global const value *restrict rows, global value *restrict block)
{
    if (columns == 0)
        return;
    const uint count = list->count, padded = whole_lanes(count);
    for (uint i = begin + get_group_id(1); i < min(end, count); i += get_num_groups(1)) {
        global const value *row = rows + (size_t)list->slots[i] * columns;
        global value *out = block + i * padded;
        SHARE (j, 0, count, 1)
            out[j] = row[column_of(list->variables[j], columns)];
        SHARE (j, count, padded, 1)
            out[j] = 0;
    }
}

/* Rows that are read side by side: a CPU prefetches only so many. */
#ifdef TILED
#define ABREAST SEATS
#else
#define ABREAST 8
#endif

/* sum += K weights, with a work-item for each `reach` variables. */
kernel void accumulate(uint size, uint columns, uint reach, uint begin, uint end,
                       global const roster *restrict list, global const value *restrict rows,
                       global double *restrict sum)
{
    const uint first = get_global_id(0) * reach;
    if (first >= size)
        return;
    const uint stop = min(end, list->count);
    for (uint i = begin; i < stop; i += ABREAST)
        for (uint variable = first; variable < min(first + reach, size); variable += WIDTH)
            store_across(add_rows(load_across(sum + variable), rows + column_of(variable, columns),
                                  columns, list->slots, list->weights, i, min(i + ABREAST, stop)),
                         sum + variable);
}
