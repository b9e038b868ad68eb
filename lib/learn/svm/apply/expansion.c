#include "learn/svm/apply/expansion.h"

#include "base/threads.h"

#include <string.h>

enum { BLOCK = PX_MOST_PROBES, BLOCKS_PER_THREAD = 8 };

typedef struct px_vector_block {
    px_points vectors; /* a view */
    px_probes probes;
    px_term *terms; /* machine by machine */
    size_t term_count;
} block;

static px_term term_of(const px_svm *svm, size_t machine, size_t i, px_precision precision)
{
    const px_machine *m = &svm->machines[machine];
    px_term term = {.probe = m->vectors[i] % BLOCK, .machine = (uint32_t)machine};
    if (precision == PX_QUICK)
        term.coefficient.quick = (float)m->coefficients[i];
    else
        term.coefficient.precise = m->coefficients[i];
    return term;
}

static bool deal_terms(px_expansion *e, const px_svm *svm, px_precision precision, px_error *error)
{
    for (size_t m = 0; m < svm->machine_count; m++)
        for (size_t i = 0; i < svm->machines[m].count; i++)
            e->blocks[svm->machines[m].vectors[i] / BLOCK].term_count++;
    for (block *b = e->blocks; b < e->blocks + e->block_count; b++) {
        b->terms = PX_NEW(&e->arena, px_term, b->term_count);
        b->term_count = 0;
    }
    if (!px_arena_check(&e->arena, error))
        return false;
    for (size_t m = 0; m < svm->machine_count; m++)
        for (size_t i = 0; i < svm->machines[m].count; i++) {
            block *b = &e->blocks[svm->machines[m].vectors[i] / BLOCK];
            b->terms[b->term_count++] = term_of(svm, m, i, precision);
        }
    return true;
}

bool px_expansion_start(px_expansion *e, const px_svm *svm, const px_points *vectors, px_simd simd,
                        px_error *error)
{
    const size_t count = svm->vectors.rows, blocks = px_divide_up(count, BLOCK);
    e->blocks = PX_NEW(&e->arena, block, blocks);
    if (!px_arena_check(&e->arena, error))
        return false;
    e->loops = px_lane_loops_for(simd);
    e->block_count = blocks;
    e->machine_count = svm->machine_count;
    for (size_t i = 0; i < blocks; i++) {
        block *b = &e->blocks[i];
        b->vectors = px_points_from(vectors, i * BLOCK);
        b->vectors.count = px_min(b->vectors.count, BLOCK);
        if (!px_probes_start(&b->probes, &b->vectors, simd, error))
            return false;
    }
    uint32_t picks[BLOCK];
    for (uint32_t i = 0; i < BLOCK; i++)
        picks[i] = i;
#pragma omp parallel for num_threads(px_part_count(blocks, BLOCKS_PER_THREAD))
    for (size_t i = 0; i < blocks; i++)
        px_probes_pick(&e->blocks[i].probes, picks, px_min(BLOCK, count - i * BLOCK));
    return deal_terms(e, svm, vectors->precision, error);
}

void px_expansion_sum(const px_expansion *e, const px_points *tile, void *scratch, px_sums sums)
{
    void *rows[BLOCK];
    for (size_t i = 0; i < BLOCK; i++)
        rows[i] = (char *)scratch + i * PX_TILE * px_value_size(tile->precision);
    for (size_t m = 0; m < e->machine_count; m++)
        memset(px_sums_of(sums, m), 0, sums.lanes * sizeof *sums.values);
    for (const block *b = e->blocks; b < e->blocks + e->block_count; b++) {
        px_gram_rows(&b->probes, tile, 0, tile->count, rows);
        e->loops->add_terms[tile->precision](b->terms, b->term_count, scratch, sums);
    }
}

void px_expansion_free(px_expansion *e)
{
    for (size_t i = 0; i < e->block_count; i++)
        px_probes_free(&e->blocks[i].probes);
    px_arena_free(&e->arena);
}
