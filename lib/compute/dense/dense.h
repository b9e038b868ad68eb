/*
 * Dense layers in float: coarse operations on numbers that stay on their device. The operations
 * that return nothing only join a queue; if one fails, the next pull() says so. None of them turns
 * a NaN into a number.
 */
#ifndef PX_COMPUTE_DENSE_DENSE_H
#define PX_COMPUTE_DENSE_DENSE_H

#include "base/matrix.h"
#include "compute/compute.h"

/* Floats or uint32_ts of the caller's, and the device's copy. The CPU needs none. */
typedef struct {
    void *host; /* NULL for an array that is absent */
    size_t count;
    void *copy; /* NULL at first; it grows as needed */
} px_mirror;

/* A value for each of so many units, examples and networks, laid out as the device likes. */
typedef struct {
    size_t units, examples, networks;
    bool holds_deltas; /* derivatives of the objective by the units' sums; of one network */
    void *memory;
} px_sheet;

/* Of a sheet's examples, unless it says otherwise. It is never empty. */
typedef struct {
    size_t first, end;
} px_stretch;

/*
 * Rows in their own units. Under a variant, a feature is ((value * gain + shift) - offset) /
 * divisor, worked out in double and then rounded.
 */
typedef struct {
    size_t rows, columns;
    const void *values;               /* row by row */
    size_t value_size;                /* 1, 4 or 8: unsigned bytes, floats or doubles */
    const size_t *starts;             /* NULL if dense; else where each row's doubles start, */
    const uint32_t *indices;          /* and their columns, which rise */
    const double *offsets, *divisors; /* both NULL for 0 and 1 */
    const px_matrix *variants;        /* a row for each; or NULL */
    const size_t *gain_of, *shift_of; /* each feature's column there; or PX_NONE for 1 and 0 */
    const uint32_t *labels;           /* of the rows; or NULL */
    const float *targets;             /* row by row; or NULL */
    size_t target_count;
} px_supply;

/* A sheet's example i is item first + i of these lists. Only the rows cannot be absent. */
typedef struct {
    const px_mirror *rows, *variants, *weights;
    size_t first;
} px_picks;

typedef enum { PX_CURVE_NONE, PX_CURVE_RELU, PX_CURVE_TANH, PX_CURVE_LOGISTIC } px_curve;

/* A matrix with a row for each input, and then a row of biases; and a column for each output. */
typedef struct {
    const px_mirror *weights;
    size_t start;
    size_t networks, stride; /* forward() takes so many such layers, so far apart */
} px_wiring;

/*
 * With labels, an example has the log loss of the outputs' softmax; else the squared error of each
 * target. Network n's example i is number `first + n * stride + i` of the losses and the guesses.
 */
typedef struct {
    px_picks picks;
    const px_mirror *losses, *guesses; /* the greatest output, the first among equals; or absent */
    size_t first, networks, stride;

    /* Unless NULL, the derivatives of share * weight * (log loss, or emphasis * error^2 / 2). */
    const px_sheet *deltas;
    const px_mirror *emphases; /* of the targets; or absent */
    float share;
} px_assessment;

/*
 * One step of Adam. With g a weight's derivative, plus decay * weight unless it is a bias:
 *   mean += (1 - PX_ADAM_MEAN) * (g - mean)
 *   square += (1 - PX_ADAM_SQUARE) * (g * g - square)
 *   weight -= rate * mean / (sqrt(square) + epsilon)
 */
#define PX_ADAM_MEAN 0.9
#define PX_ADAM_SQUARE 0.999
typedef struct {
    const px_mirror *means, *squares; /* laid out as the weights are */
    float rate, epsilon, decay;
    size_t examples; /* the derivatives are sums over a sheet's first so many */
} px_adam;

typedef struct px_dense px_dense;

typedef struct {
    /* Makes room for the mirror, and copies it there if it is an input. It may then change. */
    bool (*push)(px_dense *dense, px_mirror *mirror, bool is_input, px_error *error);
    /* Waits for the queue, and copies the mirror back. Neither is given an absent or empty one. */
    bool (*pull)(px_dense *dense, const px_mirror *mirror, px_error *error);
    /* Gives a sheet its memory. Its values are undefined. */
    bool (*spread)(px_dense *dense, px_sheet *sheet, px_error *error);
    /* These two accept what has no copy or memory. */
    void (*drop_mirror)(px_dense *dense, px_mirror *mirror);
    void (*drop_sheet)(px_dense *dense, px_sheet *sheet);
    /* Replaces the supply. What it points to lasts until the next. */
    bool (*load)(px_dense *dense, const px_supply *supply, px_error *error);

    /* The examples' features. */
    void (*gather)(px_dense *dense, px_picks picks, const px_sheet *features, px_stretch range);
    /*
     * outputs = curve(inputs * weights + biases). Inputs of one network serve all. An example's
     * outputs depend neither on the others nor on their number.
     */
    void (*forward)(px_dense *dense, px_wiring layer, px_curve curve, const px_sheet *inputs,
                    const px_sheet *outputs, px_stretch range);
    void (*assess)(px_dense *dense, const px_assessment *assessment, const px_sheet *outputs,
                   px_stretch range);
    /* earlier = (deltas * weights transposed) * the slope of the curve that gave the inputs. */
    void (*backward)(px_dense *dense, px_wiring layer, px_curve curve, const px_sheet *inputs,
                     const px_sheet *deltas, const px_sheet *earlier, px_stretch range);
    /* Steps a range of the layer's rows. Their derivatives are (inputs, 1) transposed * deltas. */
    void (*descend)(px_dense *dense, px_wiring layer, const px_adam *adam, const px_sheet *inputs,
                    const px_sheet *deltas, px_stretch rows);
    /*
     * The two halves of descend(), between which ranks can add up their derivatives. Those are laid
     * out as weights are. adjust() takes any range of a network's weights, and decays all of it.
     */
    void (*derive)(px_dense *dense, px_wiring derivatives, size_t examples, const px_sheet *inputs,
                   const px_sheet *deltas, px_stretch rows);
    void (*adjust)(px_dense *dense, const px_mirror *weights, const px_adam *adam,
                   px_wiring derivatives, px_stretch range);
    /* Writes example i's unit u, of the first network, to item (first + i) * units + u. */
    void (*emit)(px_dense *dense, const px_sheet *sheet, const px_mirror *values, size_t first,
                 px_stretch range);

    void (*free)(px_dense *dense);
} px_dense_table;

/*
 * A device's own structure starts with this. On a native one, threads may call the operations that
 * return nothing at once, on ranges that start at multiples of `grain`. Any other is called by one
 * thread, with ranges that start at 0, and with all the rows of a layer.
 */
struct px_dense {
    const px_dense_table *table;
    bool is_native;
    size_t grain;       /* at least 1 */
    size_t sheet_bytes; /* how much forward() likes to have in all its sheets together */
};

px_dense *px_native_dense(px_simd simd, px_error *error);
/* In opencl/. The device must outlive it. */
px_dense *px_opencl_dense(px_opencl *opencl, px_error *error);

#endif
