/*
 * Rows of data, scaled, centred and laid out for the kernel. The scaling and centring are done in
 * double.
 */
#ifndef PX_LEARN_SVM_POINTS_H
#define PX_LEARN_SVM_POINTS_H

#include "base/memory.h"
#include "learn/data/scaling.h"
#include "learn/svm/kernel.h"

/*
 * A row x, scaled, is u + shift, where the point u is measured from the data's centre so that an
 * offset costs no digits. With a number `lift` for each point, x.y = u.v + lift(u) + lift(v).
 * For RBF the lift is -|u|^2 / 2, and the same sum is -|x - y|^2 / 2.
 */
typedef struct {
    px_svm_kernel kernel;
    size_t dimension;
    bool sparse;               /* its points are: the data is, and is thin enough to gain by it */
    double *centre;            /* in the data's units; where sparse, mostly 0 */
    const double *divisors;    /* NULL for 1 */
    double *shift, shift_norm; /* squared */
    bool lifted;               /* clear it to have the linear kernel be u.v, with lifts of 0 */
    uint32_t *centred;         /* where sparse: the features whose centre is not 0 */
    size_t centred_count;
    px_arena arena;
} px_frame;

/* Fills in a zeroed frame around the data, which may have no rows. It borrows the scaling. */
PX_MUST_USE bool px_frame_fit(px_frame *frame, const px_svm_kernel *kernel, const px_data *data,
                              const px_scaling *scaling, px_error *error);
void px_frame_free(px_frame *frame);

/* Dense arithmetic is about this many times faster than sparse. */
enum { PX_SPARSE_COST = 8 };

enum { PX_PANEL = 16 };
#define PX_PADDING UINT32_MAX

static inline size_t px_whole_panels(size_t points)
{
    return px_divide_up(points, PX_PANEL) * PX_PANEL;
}

typedef enum {
    PX_QUICK,  /* floats, for RBF in a dense frame only: see px_quick_error() */
    PX_PRECISE /* doubles; and RBF from differences, wherever the lifts would lose digits */
} px_precision;

typedef struct {
    const px_frame *frame;
    px_precision precision;
    size_t count; /* whole panels */
    /* Where dense: panel by panel, and in each the PX_PANEL values of one feature after another. */
    void *panels;
    px_data sparse; /* otherwise */
    double *lifts;
    size_t capacity; /* in points */
    px_arena arena;
} px_points;

/*
 * Makes points, zeroed or used, of the listed rows; with no list, of `count` rows from `first`.
 * PX_PADDING, and what fills the last panel, is the centre. The data may be stored in any way,
 * and its columns beyond the frame's are left out. Uses threads unless it is called by one.
 */
PX_MUST_USE bool px_points_make(px_points *points, const px_frame *frame, px_precision precision,
                                const px_data *data, const uint32_t *rows, size_t first,
                                size_t count, px_error *error);

/* Only makes room for them, which is zeroed when it is new. */
PX_MUST_USE bool px_points_reserve(px_points *points, const px_frame *frame, px_precision precision,
                                   size_t count, px_error *error);
void px_points_free(px_points *points);

/* A view of the points from `first` on, which starts a panel. It must not be freed. */
px_points px_points_from(const px_points *points, size_t first);

/* The multiplications that a dot product takes, roughly. */
size_t px_points_width(const px_points *points);

/* For dense points of one frame and precision. */
void px_point_copy(px_points *to, size_t place, const px_points *from, size_t point);

/* At least the size of the point's kernel value with any point that is no larger in this. */
double px_point_magnitude(const px_points *points, size_t point);

/* For precise points: u.vector for each point of a panel, and vector += factor * u. */
void px_panel_dots(const px_points *points, size_t first, const double *vector, double *dots);
void px_point_add(const px_points *points, size_t point, double factor, double *vector);

/* Where a dense point's first coordinate is; the others follow at intervals of PX_PANEL. */
static inline size_t px_point_offset(const px_points *points, size_t point)
{
    return point / PX_PANEL * PX_PANEL * points->frame->dimension + point % PX_PANEL;
}

/* The size of a coordinate, and of a value of the kernel. */
static inline size_t px_value_size(px_precision precision)
{
    return precision == PX_QUICK ? sizeof(float) : sizeof(double);
}

/*
 * The relative error that is typical of quick kernel values between two points is the sum of
 * this for each. It is a standard deviation, and no bound.
 */
double px_quick_error(const px_points *points, size_t point);

#endif
