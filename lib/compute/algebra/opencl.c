/* Dense rows on an OpenCL device. They stay there as they are, and are expanded a slab at a time.
 */
#include "compute/algebra/engine.h"
#include "compute/opencl/runtime.h"

#include <omp.h>
#include <string.h>

enum {
    STRIP_ROWS = 8,
    CPU_SLAB = 1 << 20, /* values, so that it stays in the cache */
    GPU_SLAB = 1 << 24,
    CPU_ITEMS = 1 << 10, /* enough to keep the device busy */
    GPU_ITEMS = 1 << 16
};

typedef struct {
    px_tableau base;
    px_opencl *opencl;
    const char *source;
    size_t real_size, lanes, pitch;
    px_buffer raw, offsets, divisors, picks, weights;
    px_buffer slab, left, factor, products, sums;
} resident;

/* The rows that are expanded together. */
typedef struct {
    size_t first, count;
} slab_rows;

static size_t slab_height(const resident *t, size_t width, size_t rows)
{
    const size_t values = t->opencl->is_cpu ? CPU_SLAB : GPU_SLAB;
    return px_padded_to(px_min(rows, values / px_max(t->pitch, width) + 1), PX_TABLEAU_BLOCK);
}

static bool expand(resident *t, slab_rows rows, bool is_picked, bool is_weighted, px_buffer *slab,
                   px_error *error)
{
    const size_t items = rows.count * t->pitch / t->lanes;
    const cl_uint numbers[] = {items,      t->base.raw.columns, t->pitch,
                               rows.first, is_picked,           is_weighted};
    const px_buffer *buffers[] = {&t->raw, &t->picks, &t->offsets, &t->divisors, &t->weights, slab};
    const px_launch launch = {t->source,          "expand",           numbers,   buffers,
                              PX_LENGTH(numbers), PX_LENGTH(buffers), {items, 1}};
    return px_buffer_fill(t->opencl, slab, NULL, rows.count * t->pitch * t->real_size, error) &&
           px_opencl_launch(t->opencl, &launch, error);
}

/* See the kernel. */
typedef struct {
    size_t rows, pitch, depth, layers, down, along;
    bool adds, is_symmetric;
    px_buffer *a, *b, *c;
} product;

static size_t strips_of(const resident *t, const product *p)
{
    return px_divide_up(p->rows, STRIP_ROWS) * (p->pitch / t->lanes);
}

static bool multiply(resident *t, const product *p, px_error *error)
{
    const size_t items = strips_of(t, p);
    const size_t slice = px_padded_to(px_divide_up(p->depth, p->layers), PX_TABLEAU_BLOCK);
    const cl_uint numbers[] = {items,   p->rows,  p->pitch, p->depth,       slice,
                               p->down, p->along, p->adds,  p->is_symmetric};
    const px_buffer *buffers[] = {p->a, p->b, p->c};
    const px_launch launch = {t->source,          "multiply",         numbers,           buffers,
                              PX_LENGTH(numbers), PX_LENGTH(buffers), {items, p->layers}};
    return px_buffer_fill(t->opencl, p->c, NULL, p->layers * p->rows * p->pitch * sizeof(double),
                          error) &&
           px_opencl_launch(t->opencl, &launch, error);
}

/* sums += left transposed * slab. A small one is cut into layers, to give the device more items. */
static product plan_sums(resident *t, size_t rows, size_t along, size_t height)
{
    product p = {.rows = rows,
                 .pitch = t->pitch,
                 .down = 1,
                 .along = along,
                 .a = &t->left,
                 .b = &t->slab,
                 .c = &t->sums};
    const size_t items = t->opencl->is_cpu ? CPU_ITEMS : GPU_ITEMS;
    p.layers = px_min(px_divide_up(items, px_padded_to(strips_of(t, &p), t->opencl->group_size)),
                      height / PX_TABLEAU_BLOCK);
    return p;
}

/* Adds the layers in order, and writes the result transposed or not. */
static bool fetch_sums(resident *t, const product *p, bool transposes, double *sums,
                       px_error *error)
{
    const size_t size = p->rows * p->pitch, columns = t->base.raw.columns;
    PX_AUTO(px_arena) scratch = {0};
    double *layers = PX_NEW(&scratch, double, p->layers *size);
    if (!px_arena_check(&scratch, error) ||
        !px_buffer_read(t->opencl, p->c, layers, p->layers * size * sizeof *layers, error))
        return false;
    for (size_t layer = 1; layer < p->layers; layer++)
        for (size_t i = 0; i < size; i++)
            layers[i] += layers[layer * size + i];
    for (size_t i = 0; i < p->rows; i++)
        for (size_t j = 0; j < columns; j++)
            sums[transposes ? j * p->rows + i : i * columns + j] = layers[i * p->pitch + j];
    return true;
}

/* Sends rows of doubles as rows of reals, `pitch` apart. */
static bool send(resident *t, px_buffer *buffer, const px_matrix *matrix, size_t pitch,
                 px_error *error)
{
    PX_AUTO(px_arena) scratch = {0};
    void *reals = px_arena_take(&scratch, matrix->rows * pitch, t->real_size);
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < matrix->rows; i++)
        for (size_t j = 0; j < matrix->columns; j++)
            if (t->real_size == sizeof(float))
                ((float *)reals)[i * pitch + j] = (float)px_row(matrix, i)[j];
            else
                ((double *)reals)[i * pitch + j] = px_row(matrix, i)[j];
    return px_buffer_fill(t->opencl, buffer, reals, matrix->rows * pitch * t->real_size, error);
}

/* `products` has room for the padding, which is then squeezed out. */
static bool fetch_products(resident *t, size_t count, size_t width, double *products,
                           px_error *error)
{
    const product p = {.rows = count,
                       .pitch = px_padded_to(width, t->lanes),
                       .depth = t->base.raw.columns,
                       .layers = 1,
                       .down = t->pitch,
                       .along = 1,
                       .a = &t->slab,
                       .b = &t->factor,
                       .c = &t->products};
    if (!multiply(t, &p, error) ||
        !px_buffer_read(t->opencl, p.c, products, count * p.pitch * sizeof *products, error))
        return false;
    for (size_t i = 1; i < count; i++)
        memmove(products + i * width, products + i * p.pitch, width * sizeof *products);
    return true;
}

static void visit_slab(const px_tableau_sweep *sweep, slab_rows rows, double *products)
{
    enum { WORTH_THREADS = 1 << 13 };
#pragma omp parallel for if (rows.count * sweep->width > WORTH_THREADS && !omp_in_parallel())
    for (size_t i = 0; i < rows.count; i += PX_TABLEAU_BLOCK)
        sweep->visit(sweep->context, rows.first + i, px_min(PX_TABLEAU_BLOCK, rows.count - i),
                     products + i * sweep->width);
}

static bool sweep_alone(resident *t, const px_tableau_sweep *sweep, px_error *error)
{
    const size_t width = sweep->width, padded = px_padded_to(width, t->lanes);
    const size_t height = slab_height(t, padded, sweep->count);
    const px_matrix factor = {(double *)sweep->factor, t->base.raw.columns, width, 0};
    PX_AUTO(px_arena) scratch = {0};
    double *products = PX_NEW(&scratch, double, height *padded);
    if (!px_arena_check(&scratch, error) ||
        (sweep->factor && !send(t, &t->factor, &factor, padded, error)) ||
        (sweep->picks && !px_buffer_fill(t->opencl, &t->picks, sweep->picks,
                                         sweep->count * sizeof *sweep->picks, error)))
        return false;

    product sums = plan_sums(t, width, width, height);
    for (size_t first = 0; first < sweep->count; first += height) {
        const slab_rows rows = {first, px_min(height, sweep->count - first)};
        if (!expand(t, rows, sweep->picks, false, &t->slab, error) ||
            (sweep->factor && !fetch_products(t, rows.count, width, products, error)))
            return false;
        visit_slab(sweep, rows, products);
        sums.depth = rows.count;
        sums.adds = first > 0;
        if (sweep->sums &&
            !(send(t, &t->left, &(px_matrix){products, rows.count, width, 0}, width, error) &&
              multiply(t, &sums, error)))
            return false;
    }
    return !sweep->sums || fetch_sums(t, &sums, true, sweep->sums, error);
}

static bool find_gram_alone(resident *t, const double *weights, double *gram, px_error *error)
{
    const size_t count = t->base.raw.rows, height = slab_height(t, 0, count);
    if (weights && !px_buffer_fill(t->opencl, &t->weights, weights, count * sizeof *weights, error))
        return false;
    product sums = plan_sums(t, t->base.raw.columns, t->pitch, height);
    sums.is_symmetric = true;
    sums.a = weights ? &t->left : &t->slab;
    for (size_t first = 0; first < count; first += height) {
        const slab_rows rows = {first, px_min(height, count - first)};
        sums.depth = rows.count;
        sums.adds = first > 0;
        if (!expand(t, rows, false, false, &t->slab, error) ||
            (weights && !expand(t, rows, false, true, &t->left, error)) ||
            !multiply(t, &sums, error))
            return false;
    }
    return fetch_sums(t, &sums, false, gram, error);
}

/* All tableaux share the device's queue and kernels, so threads take turns. */
static bool run_sweep(px_tableau *tableau, const px_tableau_sweep *sweep, px_error *error)
{
    bool done;
#pragma omp critical(px_opencl_tableau)
    done = sweep_alone((resident *)tableau, sweep, error);
    return done;
}

static bool find_gram(px_tableau *tableau, const double *weights, double *gram, px_error *error)
{
    bool done;
#pragma omp critical(px_opencl_tableau)
    done = find_gram_alone((resident *)tableau, weights, gram, error);
    return done;
}

static void release(px_tableau *tableau)
{
    resident *t = (resident *)tableau;
    px_buffer *buffers[] = {&t->raw,  &t->offsets, &t->divisors, &t->picks,    &t->weights,
                            &t->slab, &t->left,    &t->factor,   &t->products, &t->sums};
    for (size_t i = 0; i < PX_LENGTH(buffers); i++)
        px_buffer_free(buffers[i]);
}

px_tableau *px_opencl_tableau(const px_raw_rows *raw, px_arithmetic arithmetic, px_opencl *opencl,
                              px_arena *arena, px_error *error)
{
    enum { WIDE_BYTES = 64, TILED_LANES = 4 };
    static const px_tableau_engine engine = {run_sweep, find_gram, release};
    const size_t real_size = arithmetic == PX_IN_FLOAT ? sizeof(float) : sizeof(double);
    const size_t lanes = opencl->layout == PX_LAYOUT_TILED ? TILED_LANES : WIDE_BYTES / real_size;
    const size_t size = raw->value_size, row_bytes = raw->columns * sizeof(double);
    const char *source = px_arena_format(
        arena,
        "#define RAW %s\n#define REAL %s\n#define WIDTH %zu\n#define ROWS %d\n#define BLOCK %d\n%s",
        size == 1               ? "uchar"
        : size == sizeof(float) ? "float"
                                : "double",
        arithmetic == PX_IN_FLOAT ? "float" : "double", lanes, STRIP_ROWS, PX_TABLEAU_BLOCK,
        px_kernel_tableau);
    resident *t = PX_NEW(arena, resident, 1);
    if (!px_arena_check(arena, error))
        return NULL;
    *t = (resident){.base.engine = &engine,
                    .opencl = opencl,
                    .source = source,
                    .real_size = real_size,
                    .lanes = lanes,
                    .pitch = px_padded_to(raw->columns, lanes)};
    if (px_buffer_fill(opencl, &t->raw, raw->values, raw->rows * raw->columns * size, error) &&
        px_buffer_fill(opencl, &t->offsets, raw->offsets, row_bytes, error) &&
        px_buffer_fill(opencl, &t->divisors, raw->divisors, row_bytes, error))
        return &t->base;
    release(&t->base);
    return NULL;
}
