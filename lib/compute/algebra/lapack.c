/*
 * OpenBLAS is loaded and not linked, since it would slow every tool's start and spawn threads.
 * LAPACK goes column by column, and so sees each of our matrices transposed.
 */
#include "compute/algebra/lapack.h"

#include "base/memory.h"

#include <dlfcn.h>
#include <lapacke.h>
#include <limits.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define ROUTINES(X) X(dsyevr) X(dtpqrt) X(dgeqrf) X(dorgqr) X(dgesdd) X(dpotrf) X(dpotrs_work)
#define DECLARE(name) __typeof__(LAPACKE_##name) *(name);
#define FIND(name) found &= (lapack.name = dlsym(library, "LAPACKE_" #name)) != NULL;

/* A loaded library belongs to the whole process. */
static struct {
    ROUTINES(DECLARE)
    px_error error;
    bool is_capped;
    atomic_size_t callers;
} lapack;

static bool has_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

/* OpenBLAS maps a buffer for each caller, and if a cap on memory forbids it, tries for ever. */
static bool has_room_for(size_t callers, px_error *error)
{
    enum { BUFFER_MIB = 129 };
    if (!lapack.is_capped)
        return true;
    const size_t size = callers * BUFFER_MIB << 20;
    void *room = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED) {
        px_fail_memory(error);
        return px_fail_within(error, "LAPACK needs %d MiB for each thread: ", BUFFER_MIB);
    }
    munmap(room, size);
    return true;
}

static void load(void)
{
    lapack.is_capped = has_limit(RLIMIT_AS) || has_limit(RLIMIT_DATA);
    if (!has_room_for(1, &lapack.error))
        return;
    /* OpenBLAS starts its threads as it is loaded, unless it is told not to. */
    if (setenv("OPENBLAS_NUM_THREADS", "1", true) != 0) {
        px_fail_memory(&lapack.error);
        return;
    }
    void *library = dlopen("liblapacke.so.3", RTLD_LAZY | RTLD_LOCAL);
    bool found = library;
    if (library) {
        ROUTINES(FIND)
    }
    if (!found)
        px_error_set(&lapack.error, PX_FAILED,
                     "cannot load LAPACK (%s); install liblapacke and libopenblas0", dlerror());
}

/* Its OpenMP build obeys OpenMP's count of threads, so that is lowered for a while. */
typedef struct {
    int threads;
} solitude;

static void solitude_free(const solitude *alone)
{
    if (alone->threads > 0) {
        omp_set_num_threads(alone->threads);
        lapack.callers--;
    }
}

static bool enter(solitude *alone, size_t rows, size_t columns, px_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (lapack.error.status != PX_OK) {
        *error = lapack.error;
        return false;
    }
    alone->threads = omp_get_max_threads();
    omp_set_num_threads(1);
    if (!has_room_for(++lapack.callers, error))
        return false;
    return (double)rows * (double)columns <= INT_MAX ||
           px_fail(error, "a matrix of %zu by %zu is too large to factorise", rows, columns);
}

static bool check(lapack_int code, const char *routine, px_error *error)
{
    if (code == LAPACK_WORK_MEMORY_ERROR || code == LAPACK_TRANSPOSE_MEMORY_ERROR) {
        __fpurge(stdout); /* LAPACKE has printed a complaint there, where the data go */
        return px_fail_memory(error);
    }
    return code == 0 || px_fail(error, "LAPACK's %s has failed with code %d; scale the features",
                                routine, (int)code);
}

static void swap(double *a, double *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const double kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

bool px_greatest_eigenpairs(double *matrix, size_t order, size_t count, double *values,
                            double *vectors, px_error *error)
{
    PX_AUTO(solitude) alone = {0};
    PX_AUTO(px_arena) scratch = {0};
    double *rising = PX_NEW(&scratch, double, order);
    lapack_int *supports = PX_NEW(&scratch, lapack_int, 2 * order), found = 0;
    const lapack_int n = (lapack_int)order;
    if (!px_arena_check(&scratch, error) || !enter(&alone, order, order, error) ||
        !check(lapack.dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'L', n, matrix, n, 0, 0,
                             n - (lapack_int)count + 1, n, 0, &found, rising, vectors, n, supports),
               "dsyevr", error) ||
        !check((lapack_int)count - found, "dsyevr", error))
        return false;
    for (size_t i = 0; i < count; i++)
        values[i] = rising[count - 1 - i];
    for (size_t i = 0; i < count / 2; i++)
        swap(vectors + i * order, vectors + (count - 1 - i) * order, order);
    return true;
}

bool px_qr_absorb(double *triangle, size_t columns, double *block, size_t rows, px_error *error)
{
    enum { PANEL = 32 };
    const lapack_int n = (lapack_int)columns, panel = (lapack_int)px_min(PANEL, columns);
    PX_AUTO(solitude) alone = {0};
    PX_AUTO(px_arena) scratch = {0};
    double *reflectors = PX_NEW(&scratch, double, PANEL *columns);
    return px_arena_check(&scratch, error) &&
           enter(&alone, px_max(rows, columns), columns, error) &&
           check(lapack.dtpqrt(LAPACK_ROW_MAJOR, (lapack_int)rows, n, 0, panel, triangle, n, block,
                               n, reflectors, n),
                 "dtpqrt", error);
}

bool px_orthonormalise(double *matrix, size_t rows, size_t columns, px_error *error)
{
    const lapack_int m = (lapack_int)rows, n = (lapack_int)columns;
    PX_AUTO(solitude) alone = {0};
    PX_AUTO(px_arena) scratch = {0};
    double *scales = PX_NEW(&scratch, double, columns);
    return px_arena_check(&scratch, error) && enter(&alone, rows, columns, error) &&
           check(lapack.dgeqrf(LAPACK_ROW_MAJOR, m, n, matrix, n, scales), "dgeqrf", error) &&
           check(lapack.dorgqr(LAPACK_ROW_MAJOR, m, n, n, matrix, n, scales), "dorgqr", error);
}

bool px_svd(double *matrix, size_t rows, size_t columns, double *left, double *values,
            double *right, px_error *error)
{
    const lapack_int m = (lapack_int)columns, n = (lapack_int)rows, least = m < n ? m : n;
    PX_AUTO(solitude) alone = {0};
    return enter(&alone, rows, columns, error) &&
           check(
               lapack.dgesdd(LAPACK_COL_MAJOR, 'S', m, n, matrix, m, values, right, m, left, least),
               "dgesdd", error);
}

bool px_cholesky(double *matrix, size_t order, bool *definite, px_error *error)
{
    const lapack_int n = (lapack_int)order;
    PX_AUTO(solitude) alone = {0};
    if (!enter(&alone, order, order, error))
        return false;
    const lapack_int code = lapack.dpotrf(LAPACK_COL_MAJOR, 'L', n, matrix, n);
    *definite = code == 0;
    return code > 0 || check(code, "dpotrf", error);
}

bool px_cholesky_solve(const double *factor, size_t order, double *sides, size_t count,
                       px_error *error)
{
    const lapack_int n = (lapack_int)order;
    PX_AUTO(solitude) alone = {0};
    /* LAPACKE's own search for NaN covers the factor too, and takes longer than the solving. */
    for (size_t i = 0; i < order * count; i++)
        if (isnan(sides[i]))
            return px_fail(error, "a sum over the rows has overflowed; scale the features");
    return enter(&alone, order, px_max(order, count), error) &&
           check(
               lapack.dpotrs_work(LAPACK_COL_MAJOR, 'L', n, (lapack_int)count, factor, n, sides, n),
               "dpotrs", error);
}
