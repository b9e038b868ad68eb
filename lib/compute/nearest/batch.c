#include "compute/nearest/batch.h"

#include "base/sort.h"
#include "base/threads.h"
#include "compute/nearest/search.h"

/* A portion is the queries that are sketched at once. Its limits and a party's are on memory. */
enum { LARGEST_PORTION = 1 << 15, FLOATS_PER_PORTION = 1 << 22 };
enum { LARGEST_PARTY = 384, VALUES_PER_PARTY = 1 << 18, PAIRS_PER_THREAD = 1 << 15 };

typedef struct {
    const px_tree *tree;
    const px_space *space;
    px_floors *device;
    const px_raw_rows *queries;
    const px_neighbors *found;
    bool is_own; /* the queries are the tree's rows */

    uint32_t *numbers; /* of the portion's queries */
    px_sketches sketches;
    float *floors;
    double *homes;
    uint32_t *order; /* by home */

    size_t party_size;
    double *points; /* for each thread: a party's, and a spare */
    float *gaps;    /* for each thread: a tile's */
} batch;

static void lead_party(const batch *b, const uint32_t *members, size_t count, size_t thread)
{
    const size_t columns = b->space->rows.columns;
    double *points = b->points + thread * (b->party_size + 1) * columns;
    px_seeker seekers[LARGEST_PARTY], *able[LARGEST_PARTY];
    size_t able_count = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t member = members[i];
        const uint32_t query = b->numbers[member];
        seekers[i] =
            (px_seeker){.sketch = b->sketches.values + member * b->sketches.stride,
                        .floors = b->device ? b->floors + member * b->tree->leaf_count : NULL,
                        .radius = b->sketches.radii[member],
                        .list = px_shortlist_start(b->found, query),
                        .own_row = b->is_own ? query : PX_NO_ROW};
        if (px_probe_make(&seekers[i].probe, b->space, b->queries, query, points + i * columns))
            able[able_count++] = &seekers[i];
    }
    px_search(b->tree, able, able_count,
              (px_search_room){points + count * columns,
                               b->gaps + thread * PX_TILE * b->sketches.stride});
    for (size_t i = 0; i < count; i++)
        px_shortlist_finish(&seekers[i].list, b->space->distance, b->space->gain);
}

static size_t threads_for(const batch *b, size_t count)
{
    return px_min(count, px_part_count(count * b->space->rows.rows, PAIRS_PER_THREAD));
}

static void lead_parties(const batch *b, size_t count)
{
    const size_t threads = threads_for(b, count);
    const size_t parties = px_divide_up(count, threads * b->party_size) * threads;
    size_t next = 0;
#pragma omp parallel for if (threads > 1)
    for (size_t thread = 0; thread < threads; thread++) {
        for (size_t party; (party = __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED)) < parties;) {
            const size_t first = px_part_start(count, parties, party);
            lead_party(b, b->order + first, px_part_start(count, parties, party + 1) - first,
                       thread);
        }
    }
}

/* Queries from one part of the tree need much the same leaves, so they make a party. */
static bool search_portion(const batch *b, size_t first, size_t count, px_error *error)
{
    for (size_t i = 0; i < count; i++)
        b->numbers[i] = b->is_own ? b->tree->rows[first + i] : (uint32_t)(first + i);
    if (!px_sketch(b->tree->sketcher, b->queries, b->numbers, count, &b->sketches, error) ||
        (b->device && !px_floors_find(b->device, &b->sketches, count, b->floors, error)))
        return false;
    for (size_t i = 0; i < count; i++)
        b->homes[i] = (double)px_tree_home(b->tree, b->sketches.values + i * b->sketches.stride);
    if (!px_sort_values(b->homes, count, b->order, error))
        return false;
    lead_parties(b, count);
    return true;
}

bool px_search_batch(const px_tree *tree, px_floors *device, const px_raw_rows *queries,
                     const px_neighbors *found, px_error *error)
{
    const px_space *space = tree->sketcher->space;
    const size_t count = queries ? queries->rows : space->rows.rows, columns = space->rows.columns;
    const size_t stride = px_sketch_stride(tree->sketcher);
    const size_t floors = device ? tree->leaf_count : 0;
    const size_t portion =
        px_min(px_min(count, LARGEST_PORTION), px_divide_up(FLOATS_PER_PORTION, stride + floors));
    PX_AUTO(px_arena) scratch = {0};
    batch b = {.tree = tree,
               .space = space,
               .device = device,
               .queries = queries ? queries : &space->rows,
               .found = found,
               .is_own = !queries,
               .numbers = PX_NEW(&scratch, uint32_t, portion),
               .sketches = {.values = PX_NEW(&scratch, float, (portion * stride)),
                            .stride = stride,
                            .radii = PX_NEW(&scratch, double, portion)},
               .floors = PX_NEW(&scratch, float, (portion * floors)),
               .homes = PX_NEW(&scratch, double, portion),
               .order = PX_NEW(&scratch, uint32_t, portion),
               .party_size =
                   px_min(px_min(portion, LARGEST_PARTY), px_divide_up(VALUES_PER_PARTY, columns))};
    b.points = PX_NEW(&scratch, double, threads_for(&b, portion) * (b.party_size + 1) * columns);
    b.gaps = PX_NEW(&scratch, float, threads_for(&b, portion) * PX_TILE * stride);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t first = 0; first < count; first += portion)
        if (!search_portion(&b, first, px_min(portion, count - first), error))
            return false;
    return true;
}
