#include "learn/svm/cpu/product.h"

#include "base/threads.h"
#include "learn/svm/cpu/loops.h"

#include <omp.h>

/* Columns whose sums stay in the nearest cache, while row after row goes by. */
enum { STRIP = 1024 };

/* Multiplications that are worth waking a thread for; and a kept value's cost, in them. */
enum { GRAIN = 400000, READING_COST = 5 };

bool px_product_start(px_product *product, const px_workload *workload, px_row_store *store,
                      size_t bytes, px_simd simd, px_error *error)
{
    px_arena *arena = &product->arena;
    const px_points *points = workload->points;
    const size_t size = workload->largest_dual;
    const size_t row_bytes = size * px_value_size(points->precision);
    const bool linear = points->frame->kernel.shape == PX_LINEAR;
    product->points = points;
    product->cluster = workload->cluster;
    product->keys = PX_NEW(arena, uint32_t, size);
    product->term_points = PX_NEW(arena, uint32_t, size);
    product->term_of = PX_NEW(arena, uint32_t, size);
    product->factors = PX_NEW(arena, double, size);
    product->shared_sum = PX_NEW(arena, double, size / 2);
    product->normal = linear ? PX_NEW(arena, double, points->frame->dimension) : NULL;
    for (size_t s = 0; s < 2; s++)
        if (!px_shelf_start(&product->shelves[s], store, points, size, simd, arena, error))
            return false;
    const size_t rows = linear ? 1 : px_min(bytes / row_bytes, size + PX_MOST_PROBES);
    return px_arena_check(arena, error) &&
           px_pages_take(&product->pages, px_max(rows, 1) * row_bytes, error);
}

static bool sides_coincide(const px_side sides[2])
{
    return sides[0].first == sides[1].first && sides[0].count == sides[1].count;
}

/* The rows are kept while the sides stay the same. */
static void turn_to(px_product *product, const px_dual *dual)
{
    if (memcmp(product->sides, dual->sides, sizeof dual->sides) == 0)
        return;
    memcpy(product->sides, dual->sides, sizeof dual->sides);
    const px_side first = dual->sides[0];
    const px_side second = sides_coincide(dual->sides) ? (px_side){0} : dual->sides[1];
    const px_side own[] = {px_own_side(product->cluster, first),
                           px_own_side(product->cluster, second)};
    const px_pages *pages = &product->pages;
    const size_t slots =
        pages->size / ((own[0].count + own[1].count) * px_value_size(product->points->precision));
    px_shelf_assign(&product->shelves[0], first, own[0], pages->bytes, slots, false);
    px_shelf_assign(&product->shelves[1], second, own[1], pages->bytes + pages->size, slots, true);
}

static void include(px_product *product, const px_dual *dual, size_t variable, double factor)
{
    const size_t split = dual->sides[0].count;
    const size_t key =
        variable >= split && sides_coincide(dual->sides) ? variable - split : variable;
    if (product->term_of[key] == 0) {
        product->keys[product->term_count] = (uint32_t)key;
        product->term_points[product->term_count] = (uint32_t)px_dual_point(dual, variable);
        product->factors[product->term_count] = 0;
        product->term_of[key] = (uint32_t)++product->term_count;
    }
    product->factors[product->term_of[key] - 1] += factor;
}

/* The weighted points add up to one vector, whose row is the sum of theirs. */
static void add_linear(px_product *product, const px_terms *terms, double *sum)
{
    const px_points *points = product->points;
    double total = 0, lift = 0;
    memset(product->normal, 0, points->frame->dimension * sizeof *product->normal);
    for (size_t i = 0; i < terms->count; i++) {
        px_point_add(points, terms->points[i], terms->factors[i], product->normal);
        total += terms->factors[i];
        lift += terms->factors[i] * points->lifts[terms->points[i]];
    }
    for (size_t s = 0; s < 2; s++) {
        const px_side side = product->shelves[s].columns;
        for (size_t first = side.first; first < side.first + side.count; first += PX_PANEL) {
            double dots[PX_PANEL];
            px_panel_dots(points, first, product->normal, dots);
            for (size_t lane = 0; lane < PX_PANEL; lane++)
                *sum++ += dots[lane] + (total * points->lifts[first + lane] + lift);
        }
    }
}

/* Computes what is fresh of the batch in some of a side's columns, and adds all of it there. */
static void add_columns(const px_shelf *shelf, const px_terms *terms, size_t first, size_t end,
                        double *sum)
{
    const px_row_batch *batch = &shelf->batch;
    const px_loops *loops = batch->probes.loops;
    const px_points side = px_points_from(batch->probes.points, shelf->columns.first);
    for (; first < end; first += STRIP) {
        const size_t stop = px_min(first + STRIP, end);
        if (batch->probes.count > 0)
            loops->rows(&batch->probes, &side, NULL, first, stop, batch->fresh);
        loops->accumulate(batch->rows, terms->factors + batch->first, batch->count, first, stop,
                          sum);
    }
}

static size_t parts_for(const px_shelf *shelf)
{
    enum { PARTS_PER_THREAD = 2, EXPONENTIAL_COST = 10 };
    const px_row_batch *batch = &shelf->batch;
    const size_t threads = (size_t)omp_get_num_threads();
    const size_t work =
        shelf->columns.count *
        (batch->count * READING_COST +
         batch->probes.count * (px_points_width(batch->probes.points) + EXPONENTIAL_COST));
    return threads == 1 ? 0 : px_min(work / GRAIN, threads * PARTS_PER_THREAD);
}

static void add_batch(const px_shelf *shelf, const px_terms *terms, double *sum)
{
    const size_t panels = shelf->columns.count / PX_PANEL, parts = px_min(parts_for(shelf), panels);
    if (parts == 0)
        add_columns(shelf, terms, 0, shelf->columns.count, sum);
    for (size_t part = 0; part < parts; part++) {
#pragma omp task
        add_columns(shelf, terms, px_part_start(panels, parts, part) * PX_PANEL,
                    px_part_start(panels, parts, part + 1) * PX_PANEL, sum);
    }
}

static void add_rows(px_product *product, const px_terms *terms, double *sum)
{
    px_shelf *shelves = product->shelves;
    const size_t count = shelves[1].columns.count > 0 ? 2 : 1;
    for (size_t s = 0; s < count; s++)
        px_shelf_begin(&shelves[s], terms);
    for (bool more = true; more;) {
        more = false;
        for (size_t s = 0; s < count; s++) {
            px_shelf_next(&shelves[s], terms);
            add_batch(&shelves[s], terms, sum + s * shelves[0].columns.count);
            more |= shelves[s].batch.first + shelves[s].batch.count < terms->count;
        }
#pragma omp taskwait
        for (size_t s = 0; s < count; s++)
            px_shelf_publish(&shelves[s]);
    }
}

void px_product_add(px_product *product, const px_dual *dual, px_combination vector, double *sum)
{
    turn_to(product, dual);
    for (size_t i = 0; i < vector.count; i++)
        if (vector.factors[i] != 0)
            include(product, dual, px_combined_variable(vector, i), vector.factors[i]);
    if (product->term_count == 0)
        return;

    const px_terms terms = {product->keys, product->term_points, product->factors,
                            product->term_count};
    const size_t twins = sides_coincide(product->sides) ? product->shelves[0].columns.count : 0;
    (product->normal ? add_linear : add_rows)(product, &terms, twins ? product->shared_sum : sum);
    for (size_t j = 0; j < twins; j++) {
        sum[j] += product->shared_sum[j];
        sum[twins + j] += product->shared_sum[j];
        product->shared_sum[j] = 0;
    }
    for (size_t i = 0; i < terms.count; i++)
        product->term_of[terms.keys[i]] = 0;
    product->term_count = 0;
}

void px_product_free(px_product *product)
{
    for (size_t s = 0; s < 2; s++)
        px_probes_free(&product->shelves[s].batch.probes);
    px_pages_free(&product->pages);
    px_arena_free(&product->arena);
}
