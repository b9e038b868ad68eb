#include "compute/algebra/ruler.h"

#include "compute/algebra/loops.h"

px_ruler px_ruler_for(const px_raw_rows *raw, const double *scales, px_simd simd)
{
    static const struct px_row_loops *const loops[] = {
        &px_row_loops_baseline,
#ifdef PX_HAVE_X86_SIMD
        &px_row_loops_avx2,
        &px_row_loops_avx512,
#endif
    };
    return (px_ruler){*raw, scales, loops[simd]};
}

static double square(double value)
{
    return value * value;
}

px_landmark px_landmark_at(const px_ruler *ruler, const double *values)
{
    px_landmark landmark = {values, 0};
    for (size_t j = 0; ruler->raw.starts && j < ruler->raw.columns; j++)
        landmark.square += square(values[j] * ruler->scales[j]);
    return landmark;
}

double px_squared_gap(const px_ruler *ruler, size_t row, px_landmark landmark)
{
    static const double SAFE_SHARE = 0x1p-8;
    const px_raw_rows *raw = &ruler->raw;
    const double *point = landmark.values, *scales = ruler->scales, *values = raw->values;
    if (!raw->starts)
        return ruler->loops->distance(raw, row, point, scales);

    double sum = 0, elsewhere = landmark.square;
    for (size_t at = raw->starts[row]; at < raw->starts[row + 1]; at++) {
        const size_t j = raw->indices[at];
        sum += square((values[at] - point[j]) * scales[j]);
        elsewhere -= square(point[j] * scales[j]);
    }
    if (sum + elsewhere > SAFE_SHARE * landmark.square)
        return sum + elsewhere;
    /* Too much has cancelled, so the columns without entries are summed one by one. */
    for (size_t j = 0, at = raw->starts[row]; j < raw->columns; j++)
        if (at < raw->starts[row + 1] && raw->indices[at] == j)
            at++;
        else
            sum += square(point[j] * scales[j]);
    return sum;
}

void px_prefetch_row(const px_ruler *ruler, size_t row)
{
    enum { MOST_FETCHED = 1024 };
    const size_t bytes = ruler->raw.starts ? 0 : ruler->raw.columns * ruler->raw.value_size;
    for (size_t at = 0; at < px_min(bytes, MOST_FETCHED); at += PX_LINE_BYTES)
        __builtin_prefetch((const char *)ruler->raw.values + row * bytes + at);
}

void px_add_row(const px_ruler *ruler, size_t row, double weight, const double *anchors,
                double *sums)
{
    const px_raw_rows *raw = &ruler->raw;
    if (!raw->starts) {
        ruler->loops->add(raw, row, weight, anchors, sums);
        return;
    }
    for (size_t at = raw->starts[row]; at < raw->starts[row + 1]; at++)
        sums[raw->indices[at]] +=
            weight * (((const double *)raw->values)[at] - anchors[raw->indices[at]]);
}

void px_add_gap(const px_ruler *ruler, size_t row, double weight, const double *anchors,
                const uint32_t *support, size_t support_size, double *sums)
{
    const px_raw_rows *raw = &ruler->raw;
    px_add_row(ruler, row, weight, anchors, sums);
    if (!raw->starts)
        return;
    const size_t end = raw->starts[row + 1];
    for (size_t i = 0, at = raw->starts[row]; i < support_size; i++) {
        const uint32_t j = support[i];
        while (at < end && raw->indices[at] < j)
            at++;
        if (at == end || raw->indices[at] != j)
            sums[j] -= weight * anchors[j];
    }
}
