/* Dense rows on the CPU. They stay as they are, and are converted a block at a time. */
#include "compute/algebra/loops.h"
#include "compute/algebra/shares.h"

#include <string.h>

typedef struct {
    px_tableau base;
    px_row_recipe recipe;
    const px_tableau_loops *loops;
    px_byte_gram *byte_gram;
} native;

typedef struct {
    const native *tableau;
    const px_tableau_sweep *sweep;
    const void *packed;
    const double *weights;
} task;

/* Of a block's rows, or its spare. It is a multiple of the cache line. */
static size_t block_bytes(const native *t, size_t pitch)
{
    return PX_TABLEAU_BLOCK * pitch * t->loops->real_size;
}

static px_row_block block_in(char *scratch, const native *t, size_t width)
{
    char *spare = scratch + block_bytes(t, t->recipe.pitch);
    return (px_row_block){.recipe = &t->recipe,
                          .width = width,
                          .rows = scratch,
                          .spare = spare,
                          .products = (double *)(spare + block_bytes(t, width))};
}

static void sweep_share(const void *context, px_share share)
{
    const task *job = context;
    const px_tableau_sweep *sweep = job->sweep;
    const px_tableau_loops *loops = job->tableau->loops;
    px_row_block block = block_in(share.scratch, job->tableau, sweep->width);
    block.picks = sweep->picks;
    block.is_kept = sweep->sums;
    for (block.first = share.first; block.first < share.end; block.first += PX_TABLEAU_BLOCK) {
        block.count = px_min(PX_TABLEAU_BLOCK, share.end - block.first);
        if (sweep->factor)
            loops->times(&block, job->packed);
        else
            loops->convert(&block);
        sweep->visit(sweep->context, block.first, block.count, block.products);
        if (sweep->sums)
            loops->add_transposed(&block, share.sums);
    }
}

static bool run_sweep(px_tableau *tableau, const px_tableau_sweep *sweep, px_error *error)
{
    const native *t = (const native *)tableau;
    const size_t columns = tableau->raw.columns, pitch = t->recipe.pitch, width = sweep->width;
    const size_t padded = px_padded_to(width, PX_WIDEST_LANES),
                 size = sweep->sums ? width * pitch : 0;
    PX_AUTO(px_arena) scratch = {0};
    void *packed = px_arena_take(&scratch, pitch * padded, t->loops->real_size);
    double *total = PX_NEW(&scratch, double, size);
    if (!px_arena_check(&scratch, error))
        return false;
    if (sweep->factor)
        t->loops->pack(&t->recipe, sweep->factor, width, packed);

    const size_t product_bytes = (PX_TABLEAU_BLOCK * width + PX_WIDEST_LANES) * sizeof(double);
    const px_row_sum sum = {.rows = sweep->count,
                            .size = size,
                            .row_cost = pitch * padded,
                            .scratch_bytes = block_bytes(t, pitch + width) + product_bytes,
                            .add = sweep_share,
                            .context = &(task){t, sweep, packed, NULL}};
    if (!px_sum_rows(&sum, total, error))
        return false;
    for (size_t j = 0; sweep->sums && j < columns; j++)
        for (size_t c = 0; c < width; c++)
            sweep->sums[j * width + c] = total[c * pitch + j];
    return true;
}

static void add_byte_share(const void *context, px_share share)
{
    const native *t = context;
    t->byte_gram(&t->base.raw, share.first, share.end, share.scratch, share.sums);
}

/* The sums are moved to the nearest whole offsets, which is exact, and then by the fractions. */
static bool find_byte_gram(const native *t, double *gram, px_error *error)
{
    const px_raw_rows *raw = &t->base.raw;
    const size_t columns = raw->columns, order = px_padded_to(columns + 1, PX_GRAM_PANEL);
    PX_AUTO(px_arena) scratch = {0};
    double *total = PX_NEW(&scratch, double, order *order);
    double *wholes = PX_NEW(&scratch, double, columns), *sums = PX_NEW(&scratch, double, columns);
    const px_row_sum sum = {.rows = raw->rows,
                            .size = order * order,
                            .row_cost = order * order / 4,
                            .scratch_bytes = order * PX_BYTE_WORDS * sizeof(uint32_t),
                            .add = add_byte_share,
                            .context = t};
    if (!px_arena_check(&scratch, error) || !px_sum_rows(&sum, total, error))
        return false;

    const double rows = (double)raw->rows;
    for (size_t j = 0; j < columns; j++) {
        wholes[j] = round(px_clamp(raw->offsets[j], 0, UINT8_MAX));
        sums[j] = total[j * order + columns] - rows * wholes[j];
    }
    for (size_t i = 0; i < columns; i++)
        for (size_t j = i; j < columns; j++) {
            const double exact =
                total[i * order + j] - wholes[i] * sums[j] - wholes[j] * total[i * order + columns];
            const double a = raw->offsets[i] - wholes[i], b = raw->offsets[j] - wholes[j];
            gram[i * columns + j] = (exact - a * sums[j] - b * (sums[i] - rows * a)) /
                                    raw->divisors[i] / raw->divisors[j];
        }
    return true;
}

static void add_gram_share(const void *context, px_share share)
{
    const task *job = context;
    const native *t = job->tableau;
    px_row_block block =
        block_in(share.scratch, t, px_padded_to(t->base.raw.columns, PX_GRAM_PANEL));
    for (block.first = share.first; block.first < share.end; block.first += PX_TABLEAU_BLOCK) {
        block.count = px_min(PX_TABLEAU_BLOCK, share.end - block.first);
        t->loops->add_gram(&block, job->weights ? job->weights + block.first : NULL, share.sums);
    }
}

static bool find_gram(px_tableau *tableau, const double *weights, double *gram, px_error *error)
{
    const native *t = (const native *)tableau;
    if (tableau->raw.value_size == 1 && !weights)
        return find_byte_gram(t, gram, error);

    const size_t columns = tableau->raw.columns, order = px_padded_to(columns, PX_GRAM_PANEL);
    PX_AUTO(px_arena) scratch = {0};
    double *total = PX_NEW(&scratch, double, order *order);
    const px_row_sum sum = {.rows = tableau->raw.rows,
                            .size = order * order,
                            .row_cost = order * order,
                            .scratch_bytes = block_bytes(t, t->recipe.pitch + 2 * order),
                            .add = add_gram_share,
                            .context = &(task){.tableau = t, .weights = weights}};
    if (!px_arena_check(&scratch, error) || !px_sum_rows(&sum, total, error))
        return false;
    for (size_t i = 0; i < columns; i++)
        memcpy(gram + i * columns, total + i * order, columns * sizeof *gram);
    return true;
}

static bool write_recipe(px_row_recipe *recipe, const px_raw_rows *raw, px_arena *arena,
                         px_error *error)
{
    enum { CROWDED = 128 }; /* rows that are multiples of this apart share few sets of the cache */
    static const double TAME = 0x1p40;
    const size_t columns = raw->columns, pitch = px_padded_to(columns, PX_WIDEST_LANES);
    double *scales = PX_NEW(arena, double, columns);
    float *highs = PX_NEW(arena, float, columns), *gains = PX_NEW(arena, float, columns);
    float *lows = PX_NEW(arena, float, columns);
    if (!px_arena_check(arena, error))
        return false;
    bool multiplies = true, in_float = raw->value_size == 1;
    for (size_t j = 0; j < columns; j++) {
        scales[j] = 1 / raw->divisors[j];
        multiplies &= isnormal(scales[j]);
        in_float &=
            fabs(raw->offsets[j]) < TAME && fabs(scales[j]) < TAME && fabs(scales[j]) > 1 / TAME;
        if (in_float) {
            highs[j] = (float)raw->offsets[j];
            gains[j] = (float)scales[j];
            lows[j] = (float)((highs[j] - raw->offsets[j]) * scales[j]);
        }
    }
    *recipe = (px_row_recipe){.raw = *raw,
                              .pitch = pitch % CROWDED ? pitch : pitch + PX_WIDEST_LANES,
                              .scales = multiplies ? scales : NULL,
                              .highs = in_float ? highs : NULL,
                              .gains = gains,
                              .lows = lows};
    return true;
}

px_tableau *px_native_tableau(const px_raw_rows *raw, px_arithmetic arithmetic, px_simd simd,
                              px_arena *arena, px_error *error)
{
    static const px_tableau_engine engine = {.sweep = run_sweep, .gram = find_gram};
    static const struct {
        const px_tableau_loops *loops[2];
        px_byte_gram *byte_gram;
    } sets[] = {
        {{&px_float_tableau_baseline, &px_double_tableau_baseline}, px_byte_gram_baseline},
#ifdef PX_HAVE_X86_SIMD
        {{&px_float_tableau_avx2, &px_double_tableau_avx2}, px_byte_gram_avx2},
        {{&px_float_tableau_avx512, &px_double_tableau_avx512}, px_byte_gram_avx512},
#endif
    };
    native *t = PX_NEW(arena, native, 1);
    if (!px_arena_check(arena, error) || !write_recipe(&t->recipe, raw, arena, error))
        return NULL;
    t->base.engine = &engine;
    t->loops = sets[simd].loops[arithmetic];
    t->byte_gram = sets[simd].byte_gram;
    return &t->base;
}
