#include "mcou/scores.h"

static const double INFINITY_MARGIN = 0.05;

bool px_scale_scores(const px_matrix *scores, const uint32_t *rows, size_t count, px_matrix *scaled,
                     px_error *error)
{
    const size_t criteria = px_criterion_count(scores);
    if (!px_matrix_resize(scaled, count, criteria, error))
        return false;
    for (size_t j = 0; j < criteria; j++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            const double value = px_row(scores, rows[i])[j] / 2; /* so that no range overflows */
            px_row(scaled, i)[j] = value;
            low = isfinite(value) && value < low ? value : low;
            high = isfinite(value) && value > high ? value : high;
        }
        for (size_t i = 0; i < count; i++) {
            double *value = &px_row(scaled, i)[j];
            if (isinf(*value))
                *value = *value < 0 ? -INFINITY_MARGIN : 1 + INFINITY_MARGIN;
            else
                *value = high > low ? (*value - low) / (high - low) : 0;
        }
    }
    return true;
}
