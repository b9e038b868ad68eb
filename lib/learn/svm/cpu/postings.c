#include "learn/svm/cpu/postings.h"

#include <string.h>

/* Postings are numbered from 1, so that 0 ends a list and marks an empty slot. */
struct px_feature_slot {
    uint32_t feature, first;
};

struct px_posting {
    double value;
    uint32_t pick, next;
};

/* Most features that are looked up are absent, which a table at most a quarter full soon shows. */
static unsigned bits_for(size_t entries)
{
    unsigned bits = 1;
    while ((size_t)1 << bits < 4 * entries)
        bits++;
    return bits;
}

px_postings px_postings_for(const px_points *points, size_t most, px_arena *arena)
{
    size_t longest = 0;
    for (size_t point = 0; point < points->count; point++)
        longest = px_max(longest, px_data_entries(&points->sparse, point).count);
    const size_t entries = most * longest;
    return (px_postings){.slots =
                             PX_NEW(arena, struct px_feature_slot, (size_t)1 << bits_for(entries)),
                         .postings = PX_NEW(arena, struct px_posting, entries + 1)};
}

static struct px_feature_slot *slot_of(const px_postings *index, uint32_t feature)
{
    const size_t mask = ((size_t)1 << index->bits) - 1;
    size_t place = feature * UINT64_C(0x9e3779b97f4a7c15) >> (64 - index->bits);
    while (index->slots[place].first != 0 && index->slots[place].feature != feature)
        place = (place + 1) & mask;
    return &index->slots[place];
}

void px_postings_fill(px_postings *index, const px_points *points, const uint32_t *picks,
                      size_t count)
{
    size_t entries = 0;
    for (size_t pick = 0; pick < count; pick++)
        entries += px_data_entries(&points->sparse, picks[pick]).count;
    index->bits = bits_for(entries);
    memset(index->slots, 0, sizeof *index->slots << index->bits);

    uint32_t used = 0;
    for (uint32_t pick = 0; pick < count; pick++) {
        const px_entries point = px_data_entries(&points->sparse, picks[pick]);
        for (size_t i = 0; i < point.count; i++) {
            struct px_feature_slot *slot = slot_of(index, point.indices[i]);
            index->postings[++used] = (struct px_posting){point.values[i], pick, slot->first};
            *slot = (struct px_feature_slot){point.indices[i], used};
        }
    }
}

void px_postings_multiply(const px_postings *index, px_entries point, double *dots, size_t stride)
{
    for (size_t i = 0; i < point.count; i++)
        for (uint32_t next = slot_of(index, point.indices[i])->first; next != 0;) {
            const struct px_posting posting = index->postings[next];
            dots[posting.pick * stride] += posting.value * point.values[i];
            next = posting.next;
        }
}

double px_sparse_distance(px_entries a, px_entries b)
{
    double sum = 0;
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        const size_t in_a = i < a.count ? a.indices[i] : PX_NONE;
        const size_t in_b = j < b.count ? b.indices[j] : PX_NONE;
        const double difference =
            (in_a <= in_b ? a.values[i++] : 0) - (in_b <= in_a ? b.values[j++] : 0);
        sum += difference * difference;
    }
    return sum;
}
