#include "learn/pca/spectrum.h"

#include "base/random.h"
#include "compute/algebra/lapack.h"
#include "compute/algebra/pooling.h"

enum { MOST_PASSES = 100 };
/* Of a residual, against its eigenvalue and the greatest. The eigenvalue errs by about its square.
 */
static const double TOLERANCE = 1e-6, ROUNDING = 1e-13;

static bool announce(px_spectrum *spectrum, const px_scatter *scatter, px_error *error)
{
    const size_t size = spectrum->count * sizeof(double);
    return px_cluster_broadcast(scatter->cluster, 0, spectrum->values, size, error) &&
           px_cluster_broadcast(scatter->cluster, 0, spectrum->vectors, size * scatter->columns,
                                error);
}

bool px_spectrum_by_covariance(px_spectrum *spectrum, const px_scatter *scatter, double *trace,
                               px_error *error)
{
    const size_t order = scatter->columns;
    PX_AUTO(px_arena) scratch = {0};
    double *gram = PX_NEW(&scratch, double, order *order);
    if (!px_arena_check(&scratch, error) ||
        !px_tableau_gram(scatter->tableau, scatter->weights, gram, error) ||
        !px_pool_symmetric(scatter->cluster, gram, order, error))
        return false;
    *trace = 0;
    for (size_t i = 0; i < order; i++) {
        for (size_t j = 0; j < order; j++)
            gram[i * order + j] -=
                (double)scatter->rows * scatter->residues[i] * scatter->residues[j];
        *trace += gram[i * order + i];
    }
    return (!px_is_first_rank(scatter->cluster) ||
            px_greatest_eigenpairs(gram, order, spectrum->count, spectrum->values,
                                   spectrum->vectors, error)) &&
           announce(spectrum, scatter, error);
}

size_t px_subspace_width(size_t count, size_t most)
{
    enum { SPARE = 10, PASSES_SAVED = 8 };
    const size_t width = 2 * count + SPARE;
    return PASSES_SAVED * width >= most ? most : width;
}

/* Subspace iteration from a random start (Halko, Martinsson and Tropp), with Ritz's vectors. */
typedef struct {
    const px_scatter *scatter;
    size_t width;
    double *basis, *image, *turned; /* columns x width; the image is the scatter times the basis */
    double *small, *turn;           /* width x width */
    double *values, *shifts;
} subspace;

static void centre_and_weigh(void *context, size_t first, size_t count, double *products)
{
    const subspace *s = context;
    for (size_t i = 0; i < count; i++, products += s->width) {
        const double weight = s->scatter->weights ? s->scatter->weights[first + i] : 1;
        for (size_t c = 0; c < s->width; c++)
            products[c] = (products[c] - s->shifts[c]) * weight;
    }
}

static px_tableau *tableau_of(const subspace *s, const double *matrix, px_error *error)
{
    const px_raw_rows raw = {.rows = s->scatter->columns,
                             .columns = s->width,
                             .values = matrix,
                             .value_size = sizeof *matrix};
    return px_tableau_load(&raw, PX_IN_DOUBLE, s->scatter->simd, NULL, error);
}

/* Makes the basis orthonormal, and finds its image. */
static bool pass_over_rows(subspace *s, px_error *error)
{
    const px_scatter *scatter = s->scatter;
    const size_t width = s->width, size = scatter->columns * width;
    if ((px_is_first_rank(scatter->cluster) &&
         !px_orthonormalise(s->basis, scatter->columns, width, error)) ||
        !px_cluster_broadcast(scatter->cluster, 0, s->basis, size * sizeof *s->basis, error))
        return false;
    PX_AUTO_POINTER(px_tableau) basis = tableau_of(s, s->basis, error);
    return basis && px_tableau_transposed_times(basis, scatter->residues, 1, s->shifts, error) &&
           px_tableau_pass(scatter->tableau, s->basis, width, centre_and_weigh, s, s->image,
                           error) &&
           px_cluster_add(scatter->cluster, s->image, size, error);
}

/* Leaves Ritz's vectors in `image`, and their images in `turned`. */
static bool find_ritz_pairs(subspace *s, px_error *error)
{
    const size_t width = s->width;
    PX_AUTO_POINTER(px_tableau) basis = tableau_of(s, s->basis, error);
    PX_AUTO_POINTER(px_tableau) image = tableau_of(s, s->image, error);
    if (!basis || !image || !px_tableau_transposed_times(basis, s->image, width, s->small, error) ||
        !px_greatest_eigenpairs(s->small, width, width, s->values, s->turn, error))
        return false;
    for (size_t i = 0; i < width; i++)
        for (size_t j = 0; j < width; j++)
            s->small[i * width + j] = s->turn[j * width + i];
    return px_tableau_times(image, s->small, width, s->turned, error) &&
           px_tableau_times(basis, s->small, width, s->image, error);
}

/* Copies the pairs out, and says whether all have converged. */
static bool harvest(const subspace *s, px_spectrum *spectrum)
{
    const size_t columns = s->scatter->columns;
    bool converged = true;
    for (size_t c = 0; c < spectrum->count; c++) {
        double squares = 0;
        spectrum->values[c] = s->values[c];
        for (size_t j = 0; j < columns; j++) {
            const double loading = s->image[j * s->width + c];
            const double residual = s->turned[j * s->width + c] - s->values[c] * loading;
            spectrum->vectors[c * columns + j] = loading;
            squares += residual * residual;
        }
        converged &= sqrt(squares) <= TOLERANCE * s->values[c] + ROUNDING * s->values[0];
    }
    return converged;
}

bool px_spectrum_by_iteration(px_spectrum *spectrum, const px_scatter *scatter, uint64_t seed,
                              bool *converged, px_error *error)
{
    const size_t width =
        px_subspace_width(spectrum->count, px_min(scatter->rows, scatter->columns));
    const size_t size = scatter->columns * width;
    PX_AUTO(px_arena) scratch = {0};
    subspace s = {.scatter = scatter,
                  .width = width,
                  .basis = PX_NEW(&scratch, double, size),
                  .image = PX_NEW(&scratch, double, size),
                  .turned = PX_NEW(&scratch, double, size),
                  .small = PX_NEW(&scratch, double, width *width),
                  .turn = PX_NEW(&scratch, double, width *width),
                  .values = PX_NEW(&scratch, double, width),
                  .shifts = PX_NEW(&scratch, double, width)};
    if (!px_arena_check(&scratch, error))
        return false;
    px_random random = px_random_stream(seed, width);
    for (size_t i = 0; i < size; i++)
        s.basis[i] = px_random_unit(&random) - 0.5;
    *converged = false;
    for (size_t pass = 1; pass <= MOST_PASSES && !*converged; pass++) {
        px_progress(scatter->monitor, NAN, "pass %zu", pass);
        if (!pass_over_rows(&s, error))
            return false;
        if (px_is_first_rank(scatter->cluster)) {
            if (!find_ritz_pairs(&s, error))
                return false;
            /* A random start may pass for converged beside one huge eigenvalue. */
            *converged = harvest(&s, spectrum) && pass > 1;
            memcpy(s.basis, s.turned, size * sizeof *s.basis);
        }
        if (!px_cluster_any(scatter->cluster, converged, error))
            return false;
    }
    return announce(spectrum, scatter, error);
}
