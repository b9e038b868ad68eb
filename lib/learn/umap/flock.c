#include "learn/umap/flock.h"

void px_map_wrap(const px_map *map)
{
    for (size_t axis = 0; axis < map->axes; axis++) {
        float *values = px_map_axis(map, axis);
        for (size_t i = 0; i < PX_FLOCK; i++)
            values[map->points + i] = values[i];
    }
}

void px_flock_deal(px_flock *flock, size_t lane, const uint32_t *partners, const double *strengths,
                   size_t count, double phase)
{
    enum { SPREAD = 49 }; /* odd and near the golden section, so a partner's turns lie apart */
    double total = 0, reached = strengths[0];
    for (size_t i = 0; i < count; i++)
        total += strengths[i];
    for (size_t turn = 0, i = 0; turn < PX_PARTNER_TURNS; turn++) {
        while (i + 1 < count && reached <= ((double)turn + phase) * total / PX_PARTNER_TURNS)
            reached += strengths[++i];
        flock->partners[turn * SPREAD % PX_PARTNER_TURNS][lane] = partners[i];
    }
}

px_flier *px_flier_for(px_simd simd)
{
    switch (simd) {
#ifdef PX_HAVE_X86_SIMD
    case PX_SIMD_AVX512: return px_flock_fly_avx512;
    case PX_SIMD_AVX2: return px_flock_fly_avx2;
#endif
    default: return px_flock_fly_baseline;
    }
}
