/* Chooses the solver, and keeps what the next fit can use. */
#include "learn/glm/descent/descent.h"
#include "learn/glm/squares/squares.h"

#include <stdlib.h>

/* Beyond these, a matrix of the order squared takes too long to make and to factor. */
enum { MOST_TALL_FEATURES = 4096, MOST_OTHER_FEATURES = 1024 };
enum { FEWEST_WARM_ITERATIONS = 1000 };
static const double LOOSEST_WARM_TOLERANCE = 1e-8;

struct px_glm_fitter {
    px_glm_design design;
    px_glm_squares squares;
    px_glm_curvature curvature;
    double *point;
    bool is_warm; /* the point is the minimum for some penalty */
};

static bool make_point(px_glm_fitter *f, px_error *error)
{
    f->point = px_arena_take(&f->design.arena, f->design.order, f->design.width * sizeof(double));
    return px_arena_check(&f->design.arena, error);
}

px_glm_fitter *px_glm_fitter_new(const px_dataset *dataset, px_compute *compute, px_error *error)
{
    px_glm_fitter *f = px_allocate(sizeof *f, error);
    if (!f)
        return NULL;
    f->squares.design = f->curvature.design = &f->design;
    if (px_glm_design_open(&f->design, dataset, compute, error) && make_point(f, error))
        return f;
    px_glm_fitter_free(f);
    return NULL;
}

static bool can_factor(const px_glm_design *d)
{
    const bool is_tall = d->dataset->data.storage != PX_SPARSE && d->total_rows > d->features;
    return d->targets && d->features <= (is_tall ? MOST_TALL_FEATURES : MOST_OTHER_FEATURES);
}

static bool solve(px_glm_fitter *f, const px_glm_settings *settings, px_glm_report *report,
                  px_error *error)
{
    if (!can_factor(&f->design))
        return px_glm_descend(&f->curvature, settings, f->point, report, error);
    if (settings->lambda * settings->alpha > 0)
        return px_glm_lasso(&f->squares, settings, f->point, report, error);
    return px_glm_ridge(&f->squares, settings, f->point, report, error);
}

/* A fit that is told to stop early, or may have no minimum, ends where its start decides. */
static bool is_sure_to_arrive(const px_glm_settings *settings)
{
    return settings->lambda > 0 && settings->tolerance <= LOOSEST_WARM_TOLERANCE &&
           settings->iterations >= FEWEST_WARM_ITERATIONS;
}

bool px_glm_fit(px_glm_fitter *f, const px_glm_settings *settings, px_glm *glm,
                px_glm_report *report, px_error *error)
{
    px_glm_design *d = &f->design;
    if (!f->is_warm || !is_sure_to_arrive(settings))
        memset(f->point, 0, d->order * d->width * sizeof *f->point);
    f->is_warm = false;
    if (!px_glm_design_penalise(d, settings, error) || !solve(f, settings, report, error))
        return false;
    f->is_warm = settings->lambda > 0 && report->ending == PX_GLM_CONVERGED;
    return px_glm_from_point(glm, d, f->point, error);
}

void px_glm_fitter_free(px_glm_fitter *f)
{
    if (!f)
        return;
    px_glm_curvature_free(&f->curvature);
    px_glm_squares_free(&f->squares);
    px_glm_design_free(&f->design);
    free(f);
}
