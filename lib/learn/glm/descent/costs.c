#include "learn/glm/descent/costs.h"

enum { MOST_NUMBERS = 1 << 24 };
/* A sample is as large as the work of so many passes buys, but has at least so many rows. */
static const double PASSES_PER_SAMPLE = 2, SAMPLES_PER_VARIABLE = 10;
/* In passes. A whole matrix must be cheap, since those by class do nearly as well. */
static const double DEAREST_WHOLE = 40, DEAREST_BY_CLASS = 300;
/* Work is counted in products. So little of it is always affordable. */
static const double TRIFLE = 1e8, WORK_OF_A_SCORE = 60, WORK_OF_A_WEIGHT = 30,
                    WORK_OF_FETCHING = 400;

static double work_of_a_pass(const px_glm_design *d)
{
    const double values = (d->dataset->data.storage == PX_SPARSE ? 8 : 1) * (double)d->total_values;
    return 2 * values * (double)px_max(d->width, 4) +
           WORK_OF_A_SCORE * (double)(d->total_rows * d->width);
}

static double work_of_a_sample(const px_glm_design *d)
{
    return WORK_OF_FETCHING + (double)d->order * (double)d->order / 2;
}

double px_glm_sample_size(const px_glm_design *d)
{
    return fmax(SAMPLES_PER_VARIABLE * (double)(d->order * d->width),
                PASSES_PER_SAMPLE * work_of_a_pass(d) / work_of_a_sample(d));
}

static double gram_count(const px_glm_design *d, px_glm_shape shape)
{
    const double width = (double)d->width;
    return shape == PX_GLM_WHOLE ? fmax(1, width * (width - 1) / 2) : width;
}

/* A few heavy rows can crowd the others out of a sample, so one is taken only to save work. */
bool px_glm_needs_sample(const px_glm_design *d, px_glm_shape shape)
{
    return shape != PX_GLM_WHOLE ||
           px_glm_sample_size(d) < gram_count(d, shape) * (double)d->total_rows;
}

static double work_of_measuring(const px_glm_design *d, px_glm_shape shape)
{
    const double order = (double)d->order, width = (double)d->width, rows = (double)d->total_rows;
    const double grams = gram_count(d, shape);
    const double factors = shape == PX_GLM_WHOLE ? width * width * width : width;
    return grams * rows * WORK_OF_A_WEIGHT +
           fmin(px_glm_sample_size(d), grams * rows) * work_of_a_sample(d) +
           factors * order * order * order / 3;
}

double px_glm_cost_of_measuring(const px_glm_design *d, px_glm_shape shape)
{
    return work_of_measuring(d, shape) / work_of_a_pass(d);
}

px_glm_shape px_glm_affordable_shape(const px_glm_design *d)
{
    const double pass = work_of_a_pass(d), size = (double)d->order * (double)d->width;
    if (size * size <= MOST_NUMBERS &&
        work_of_measuring(d, PX_GLM_WHOLE) <= fmax(DEAREST_WHOLE * pass, TRIFLE))
        return PX_GLM_WHOLE;
    if (size * (double)d->order <= MOST_NUMBERS &&
        work_of_measuring(d, PX_GLM_BY_CLASS) <= fmax(DEAREST_BY_CLASS * pass, TRIFLE))
        return PX_GLM_BY_CLASS;
    return PX_GLM_DIAGONAL;
}
