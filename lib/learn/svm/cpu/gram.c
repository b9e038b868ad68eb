#include "learn/svm/cpu/loops.h"

static const px_loops *loops_for(px_precision precision, px_simd simd)
{
    const bool quick = precision == PX_QUICK;
    switch (simd) {
#ifdef PX_HAVE_X86_SIMD
    case PX_SIMD_AVX512: return quick ? &px_quick_avx512 : &px_precise_avx512;
    case PX_SIMD_AVX2: return quick ? &px_quick_avx2 : &px_precise_avx2;
#endif
    default: return quick ? &px_quick_baseline : &px_precise_baseline;
    }
}

bool px_probes_start(px_probes *probes, const px_points *points, px_simd simd, px_error *error)
{
    probes->points = points;
    probes->loops = loops_for(points->precision, simd);
    if (points->frame->sparse)
        probes->postings = px_postings_for(points, PX_MOST_PROBES, &probes->arena);
    else
        probes->packed = px_arena_take(&probes->arena, PX_MOST_PROBES * points->frame->dimension,
                                       px_value_size(points->precision));
    return px_arena_check(&probes->arena, error);
}

void px_probes_pick(px_probes *probes, const uint32_t *picks, size_t count)
{
    probes->count = count;
    memcpy(probes->picks, picks, count * sizeof *picks);
    if (probes->points->frame->sparse)
        px_postings_fill(&probes->postings, probes->points, picks, count);
    else
        probes->loops->pack(probes);
}

void px_gram_rows(const px_probes *probes, const px_points *points, size_t first, size_t end,
                  void *const *rows)
{
    probes->loops->rows(probes, points, NULL, first, end, rows);
}

void px_probes_free(px_probes *probes)
{
    px_arena_free(&probes->arena);
}
