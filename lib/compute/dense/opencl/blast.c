#include "compute/dense/opencl/blast.h"

#ifdef PX_HAVE_CLBLAST

#include <clblast_c.h>
#include <dlfcn.h>

#define LIBRARY "libclblast.so.1"

/* Below these, its several launches and its seconds of compiling outweigh its tuning. */
static const double FEWEST_MULTIPLICATIONS = 0x1p27;
enum { SHORTEST_SIDE = 128 };

static void load(px_blast *blast, const px_monitor *monitor)
{
    /* It keeps what it has compiled until the process ends, so it is never closed. */
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    blast->sought = true;
    blast->sgemm = library ? dlsym(library, "CLBlastSgemm") : NULL;
    if (blast->sgemm)
        px_tell(monitor, PX_DETAIL, "large products go to CLBlast");
    else
        px_tell(monitor, PX_DETAIL, "doing without CLBlast: %s", dlerror());
}

bool px_blast_takes(px_blast *blast, const px_opencl *opencl, const px_blast_product *product)
{
    const size_t rows = product->rows, columns = product->columns, depth = product->depth;
    /* It is tuned for GPUs. On a CPU the wide kernels are faster at any size. */
    if (opencl->layout != PX_LAYOUT_TILED || px_min(px_min(rows, columns), depth) < SHORTEST_SIDE ||
        (double)rows * (double)columns * (double)depth < FEWEST_MULTIPLICATIONS)
        return false;
    if (!blast->sought)
        load(blast, opencl->compute->monitor);
    return blast->sgemm;
}

static CLBlastTranspose way_of(const px_blast_matrix *matrix)
{
    return matrix->is_transposed ? CLBlastTransposeYes : CLBlastTransposeNo;
}

static bool enqueue(const px_blast *blast, px_opencl *opencl, const px_blast_product *product,
                    px_error *error)
{
    __typeof__(CLBlastSgemm) *sgemm = blast->sgemm;
    const px_blast_matrix *a = &product->a, *b = &product->b, *result = &product->result;
    const CLBlastStatusCode code = sgemm(
        CLBlastLayoutRowMajor, way_of(a), way_of(b), product->rows, product->columns,
        product->depth, 1, a->buffer->memory, a->start, a->pitch, b->buffer->memory, b->start,
        b->pitch, 0, result->buffer->memory, result->start, result->pitch, &opencl->queue, NULL);
    return px_opencl_check(code, "multiply with CLBlast", error);
}

bool px_blast_multiply(px_blast *blast, px_opencl *opencl, const px_blast_product *product,
                       px_error *error)
{
    if (blast->compiled)
        return enqueue(blast, opencl, product, error);
    /* The first call compiles, which is off the clock. */
    if (!px_opencl_check(clFinish(opencl->queue), "run a kernel", error))
        return false;
    px_compute_end(opencl->compute);
    blast->compiled = enqueue(blast, opencl, product, error);
    px_compute_begin(opencl->compute);
    return blast->compiled;
}

#else

bool px_blast_takes(px_blast *blast, const px_opencl *opencl, const px_blast_product *product)
{
    (void)blast, (void)opencl, (void)product;
    return false;
}

bool px_blast_multiply(px_blast *blast, px_opencl *opencl, const px_blast_product *product,
                       px_error *error)
{
    (void)blast, (void)opencl, (void)product;
    return px_fail(error, "this build has no CLBlast");
}

#endif
