#include "learn/svm/cpu/postings.h"

#include <string.h>

/* A feature's postings are first .. first + count - 1. An empty slot has none. */
struct px_feature_slot {
    uint32_t feature, count;
    size_t first;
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
    const size_t slots = (size_t)1 << bits_for(px_min(entries, points->frame->dimension));
    return (px_postings){.slots = PX_NEW(arena, struct px_feature_slot, slots),
                         .values = PX_NEW(arena, double, entries),
                         .picks = PX_NEW(arena, uint8_t, entries)};
}

PX_INLINE struct px_feature_slot *slot_of(const px_postings *index, uint32_t feature)
{
    const size_t mask = ((size_t)1 << index->bits) - 1;
    size_t place = feature * UINT64_C(0x9e3779b97f4a7c15) >> (64 - index->bits);
    while ((index->slots[place].count != 0) & (index->slots[place].feature != feature))
        place = (place + 1) & mask;
    return &index->slots[place];
}

static void count_features(px_postings *index, px_entries point)
{
    for (size_t i = 0; i < point.count; i++) {
        struct px_feature_slot *slot = slot_of(index, point.indices[i]);
        slot->feature = point.indices[i];
        slot->count++;
    }
}

/* A counting sort. A stretch is filled from its end, so `first` is 0 only before and after. */
void px_postings_fill(px_postings *index, const px_points *points, const uint32_t *picks,
                      size_t count)
{
    size_t entries = 0;
    for (size_t pick = 0; pick < count; pick++)
        entries += px_data_entries(&points->sparse, picks[pick]).count;
    index->bits = bits_for(px_min(entries, points->frame->dimension));
    memset(index->slots, 0, sizeof *index->slots << index->bits);
    for (size_t pick = 0; pick < count; pick++)
        count_features(index, px_data_entries(&points->sparse, picks[pick]));

    size_t used = 0;
    for (size_t pick = 0; pick < count; pick++) {
        const px_entries point = px_data_entries(&points->sparse, picks[pick]);
        for (size_t i = 0; i < point.count; i++) {
            struct px_feature_slot *slot = slot_of(index, point.indices[i]);
            if (slot->first == 0)
                slot->first = used += slot->count;
            index->values[--slot->first] = point.values[i];
            index->picks[slot->first] = (uint8_t)pick;
        }
    }
}

/* The features are looked up first, so that no branch on whether one is there stalls the sums. */
void px_postings_multiply(const px_postings *index, px_entries point, double *restrict dots)
{
    enum { AT_ONCE = 64 };
    struct {
        size_t first, end;
        double value;
    } found[AT_ONCE];
    for (size_t start = 0; start < point.count; start += AT_ONCE) {
        size_t count = 0;
        for (size_t i = start; i < px_min(start + AT_ONCE, point.count); i++) {
            const struct px_feature_slot *slot = slot_of(index, point.indices[i]);
            found[count].first = slot->first;
            found[count].end = slot->first + slot->count;
            found[count].value = point.values[i];
            count += slot->count != 0;
        }
        for (size_t i = 0; i < count; i++)
            for (size_t at = found[i].first; at < found[i].end; at++)
                dots[index->picks[at]] += index->values[at] * found[i].value;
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
