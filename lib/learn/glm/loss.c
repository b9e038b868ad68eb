#include "learn/glm/loss.h"

#include "base/sum.h"
#include "cluster/collective.h"
#include "learn/glm/link.h"

typedef struct {
    const px_glm_design *design;
    const double *intercepts;
    double *results; /* for each block the slopes of the intercepts and the loss; or the chances */
} pass;

static px_glm_link *link_for(px_simd simd)
{
    switch (simd) {
#ifdef PX_HAVE_X86_SIMD
    case PX_SIMD_AVX512: return px_glm_link_avx512;
    case PX_SIMD_AVX2: return px_glm_link_avx2;
#endif
    default: return px_glm_link_baseline;
    }
}

static double weigh_errors(const pass *p, size_t first, size_t count, double *scores)
{
    const px_glm_design *d = p->design;
    double loss = 0;
    for (size_t i = 0; i < count; i++) {
        const double miss = scores[i] + *p->intercepts - d->targets[first + i];
        scores[i] = d->shares[first + i] * miss;
        loss += scores[i] * miss / 2;
    }
    return loss;
}

static double weigh_classes(const pass *p, size_t first, size_t count, const double *shares,
                            double *scores)
{
    const px_glm_design *d = p->design;
    const px_glm_block block = {.count = count,
                                .width = d->width,
                                .positive = d->positive,
                                .intercepts = p->intercepts,
                                .labels = d->dataset->labels + first,
                                .shares = shares};
    return link_for(d->compute->simd)(&block, scores);
}

static void visit_for_loss(void *context, size_t first, size_t count, double *scores)
{
    const pass *p = context;
    const px_glm_design *d = p->design;
    const size_t width = d->width;
    double *sums = p->results + first / PX_TABLEAU_BLOCK * (width + 1);
    sums[width] = d->targets ? weigh_errors(p, first, count, scores)
                             : weigh_classes(p, first, count, d->shares + first, scores);
    for (size_t k = 0; k < width; k++) {
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t i = 0; i < count; i++)
            sum += scores[i * width + k];
        sums[k] = sum;
    }
}

static void visit_for_chances(void *context, size_t first, size_t count, double *scores)
{
    const pass *p = context;
    const px_glm_design *d = p->design;
    double ones[PX_TABLEAU_BLOCK];
    for (size_t i = 0; i < PX_TABLEAU_BLOCK; i++)
        ones[i] = 1;
    weigh_classes(p, first, count, ones, scores);
    for (size_t k = 0; k < d->width; k++)
        for (size_t i = 0; i < count; i++)
            p->results[k * d->rows + first + i] =
                scores[i * d->width + k] + (d->dataset->labels[first + i] == d->positive + k);
}

static double add_blocks(const pass *p, size_t blocks, size_t column)
{
    px_sum sum = {0};
    for (size_t block = 0; block < blocks; block++)
        px_sum_add(&sum, p->results[block * (p->design->width + 1) + column]);
    return px_sum_total(sum);
}

/* The loss travels behind the gradient, so that one call adds both. */
static bool pool_loss(const px_glm_design *d, double *loss, double *gradient, px_arena *arena,
                      px_error *error)
{
    if (!d->cluster || !gradient)
        return px_cluster_add(d->cluster, loss, 1, error);
    const size_t size = d->order * d->width;
    double *both = PX_NEW(arena, double, size + 1);
    if (!px_arena_check(arena, error))
        return false;
    memcpy(both, gradient, size * sizeof *both);
    both[size] = *loss;
    if (!px_cluster_add(d->cluster, both, size + 1, error))
        return false;
    memcpy(gradient, both, size * sizeof *both);
    *loss = both[size];
    return true;
}

bool px_glm_loss(const px_glm_design *d, const double *point, double *loss, double *gradient,
                 px_error *error)
{
    const size_t blocks = px_divide_up(d->rows, PX_TABLEAU_BLOCK), last = d->features * d->width;
    PX_AUTO(px_arena) scratch = {0};
    pass p = {d, point + last, px_arena_take(&scratch, blocks, (d->width + 1) * sizeof(double))};
    if (!px_arena_check(&scratch, error) ||
        !px_tableau_pass(d->tableau, point, d->width, visit_for_loss, &p, gradient, error))
        return false;
    for (size_t k = 0; gradient && k < d->width; k++)
        gradient[last + k] = add_blocks(&p, blocks, k);
    *loss = add_blocks(&p, blocks, d->width);
    return pool_loss(d, loss, gradient, &scratch, error);
}

bool px_glm_chances(const px_glm_design *d, const double *point, double *chances, px_error *error)
{
    pass p = {.design = d, .intercepts = point + d->features * d->width};
    p.results = chances;
    return px_tableau_pass(d->tableau, point, d->width, visit_for_chances, &p, NULL, error);
}
