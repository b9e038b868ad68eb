/* Dense layers on the CPU: their memory, and the calls of the loops in loops.h. */
#include "base/memory.h"
#include "compute/dense/loops.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE2__
#include <pmmintrin.h>
#endif

enum { SHEET_BYTES = 128 << 10, MOST_EXPANDED_GAINS = 1 << 18 };

typedef struct {
    px_dense base;
    const px_dense_loops *loops;
    px_stock stock;
    px_arena arena; /* the stock's */
} device;

static const px_dense_loops *loops_of(const px_dense *dense)
{
    return ((const device *)dense)->loops;
}

/* The moments of an idle unit decay into denormal numbers, on which x86 is 100 times slower. */
static unsigned flush_denormals(void)
{
#ifdef __SSE2__
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return mode;
#else
    return 0;
#endif
}

static void restore_mode(const unsigned *mode)
{
#ifdef __SSE2__
    _mm_setcsr(*mode);
#else
    (void)mode;
#endif
}

/* Until the end of the block. */
#define WITHOUT_DENORMALS \
    __attribute__((cleanup(restore_mode), unused)) const unsigned mode = flush_denormals()

static bool push(px_dense *dense, px_mirror *mirror, bool is_input, px_error *error)
{
    (void)dense, (void)mirror, (void)is_input, (void)error;
    return true;
}

static bool pull(px_dense *dense, const px_mirror *mirror, px_error *error)
{
    (void)dense, (void)mirror, (void)error;
    return true;
}

static void drop_mirror(px_dense *dense, px_mirror *mirror)
{
    (void)dense, (void)mirror;
}

static void drop_sheet(px_dense *dense, px_sheet *sheet)
{
    (void)dense;
    free(sheet->memory);
    sheet->memory = NULL;
}

static bool spread(px_dense *dense, px_sheet *sheet, px_error *error)
{
    const size_t panel = dense->grain, examples = px_padded_examples(sheet, panel);
    const size_t transposed = sheet->holds_deltas ? px_divide_up(sheet->units, panel) * panel : 0;
    const size_t floats = sheet->networks * (sheet->units + 1) + transposed; /* of an example */
    size_t size;
    drop_sheet(dense, sheet);
    if (__builtin_mul_overflow(examples, floats * sizeof(float), &size) ||
        posix_memalign(&sheet->memory, PX_CACHE_LINE, size) != 0)
        return px_fail_memory(error);
    memset(sheet->memory, 0, size);
    for (size_t n = 0; n < sheet->networks; n++)
        for (size_t example = 0; example < examples; example++)
            px_sheet_at(sheet, panel, n, example)[sheet->units * panel] = 1;
    return true;
}

void px_expand_variant(const px_supply *supply, size_t variant, px_stretch columns, double *gains,
                       double *shifts)
{
    const double *values = px_row(supply->variants, variant);
    for (size_t j = columns.first; j < columns.end; j++) {
        *gains++ = supply->gain_of[j] == PX_NONE ? 1 : values[supply->gain_of[j]];
        *shifts++ = supply->shift_of[j] == PX_NONE ? 0 : values[supply->shift_of[j]];
    }
}

/* Multiplying is far quicker than dividing, and they differ by much less than a float can show. */
static void set_scales(px_stock *stock)
{
    const px_supply *supply = &stock->supply;
    for (size_t j = 0; j < supply->columns; j++) {
        stock->offsets[j] = supply->offsets ? supply->offsets[j] : 0;
        stock->scales[j] = supply->divisors ? 1 / supply->divisors[j] : 1;
        stock->divides |= !isnormal(stock->scales[j]);
    }
    if (stock->divides)
        memcpy(stock->scales, supply->divisors, supply->columns * sizeof(double));
}

static bool load(px_dense *dense, const px_supply *supply, px_error *error)
{
    device *self = (device *)dense;
    px_stock *stock = &self->stock;
    const size_t columns = supply->columns;
    const size_t variants = supply->variants ? supply->variants->rows : 0;
    px_arena_free(&self->arena);
    *stock = (px_stock){.supply = *supply,
                        .offsets = PX_NEW(&self->arena, double, columns + PX_MOST_LANES),
                        .scales = PX_NEW(&self->arena, double, columns + PX_MOST_LANES)};
    if (variants > 0 && variants * columns <= MOST_EXPANDED_GAINS) {
        stock->gains = PX_NEW(&self->arena, double, PX_MOST_LANES + (variants * columns));
        stock->shifts = PX_NEW(&self->arena, double, PX_MOST_LANES + (variants * columns));
    }
    if (!px_arena_check(&self->arena, error))
        return false;
    set_scales(stock);
    for (size_t v = 0; stock->gains && v < variants; v++)
        px_expand_variant(supply, v, (px_stretch){0, columns}, stock->gains + v * columns,
                          stock->shifts + v * columns);
    return true;
}

/* With denormals, since a tiny value may have a tiny divisor. */
static void gather(px_dense *dense, px_picks picks, const px_sheet *features, px_stretch range)
{
    loops_of(dense)->gather(&((device *)dense)->stock, picks, features, range);
}

static void forward(px_dense *dense, px_wiring layer, px_curve curve, const px_sheet *inputs,
                    const px_sheet *outputs, px_stretch range)
{
    WITHOUT_DENORMALS;
    loops_of(dense)->forward(layer, curve, inputs, outputs, range);
}

static void assess(px_dense *dense, const px_assessment *assessment, const px_sheet *outputs,
                   px_stretch range)
{
    WITHOUT_DENORMALS;
    loops_of(dense)->assess(&((device *)dense)->stock.supply, assessment, outputs, range);
}

static void backward(px_dense *dense, px_wiring layer, px_curve curve, const px_sheet *inputs,
                     const px_sheet *deltas, const px_sheet *earlier, px_stretch range)
{
    WITHOUT_DENORMALS;
    loops_of(dense)->backward(layer, curve, inputs, deltas, earlier, range);
}

static void descend(px_dense *dense, px_wiring layer, const px_adam *adam, const px_sheet *inputs,
                    const px_sheet *deltas, px_stretch rows)
{
    WITHOUT_DENORMALS;
    loops_of(dense)->descend(layer, adam, inputs, deltas, rows);
}

static void derive(px_dense *dense, px_wiring derivatives, size_t examples, const px_sheet *inputs,
                   const px_sheet *deltas, px_stretch rows)
{
    WITHOUT_DENORMALS;
    loops_of(dense)->derive(derivatives, examples, inputs, deltas, rows);
}

static void adjust(px_dense *dense, const px_mirror *weights, const px_adam *adam,
                   px_wiring derivatives, px_stretch range)
{
    WITHOUT_DENORMALS;
    loops_of(dense)->adjust(weights, adam, derivatives, range);
}

static void emit(px_dense *dense, const px_sheet *sheet, const px_mirror *values, size_t first,
                 px_stretch range)
{
    for (size_t example = range.first; example < range.end; example++) {
        const float *from = px_sheet_at(sheet, dense->grain, 0, example);
        float *to = (float *)values->host + (first + example) * sheet->units;
        for (size_t unit = 0; unit < sheet->units; unit++)
            to[unit] = from[unit * dense->grain];
    }
}

static void free_device(px_dense *dense)
{
    px_arena_free(&((device *)dense)->arena);
    free(dense);
}

static const px_dense_loops *loops_for(px_simd simd)
{
    switch (simd) {
#ifdef PX_HAVE_X86_SIMD
    case PX_SIMD_AVX512: return &px_dense_loops_avx512;
    case PX_SIMD_AVX2: return &px_dense_loops_avx2;
#endif
    default: return &px_dense_loops_baseline;
    }
}

px_dense *px_native_dense(px_simd simd, px_error *error)
{
    static const px_dense_table table = {.push = push,
                                         .pull = pull,
                                         .spread = spread,
                                         .drop_mirror = drop_mirror,
                                         .drop_sheet = drop_sheet,
                                         .load = load,
                                         .gather = gather,
                                         .forward = forward,
                                         .assess = assess,
                                         .backward = backward,
                                         .descend = descend,
                                         .derive = derive,
                                         .adjust = adjust,
                                         .emit = emit,
                                         .free = free_device};
    device *self = px_allocate(sizeof *self, error);
    if (!self)
        return NULL;
    self->loops = loops_for(simd);
    self->base = (px_dense){.table = &table,
                            .is_native = true,
                            .grain = self->loops->panel,
                            .sheet_bytes = SHEET_BYTES};
    return &self->base;
}
