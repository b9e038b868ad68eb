/* Shares the proofs among threads. Each proof stands alone, so it matters not who makes it. */
#include "formula/proof/prover.h"

#include "base/threads.h"
#include "formula/proof/search.h"

/* Proofs are numbered target by target, so that a thread seldom has to prepare another search. */
typedef struct {
    const px_claim *claim;
    const px_matrix *candidates;
    px_matrix *values, *places, *bounds;
    size_t count, next;
} batch;

static size_t take_proof(batch *b)
{
    size_t proof;
#pragma omp atomic capture
    proof = b->next++;
    return proof;
}

static bool work_on(batch *b, px_error *error)
{
    PX_AUTO_POINTER(px_proof_search) search = NULL;
    size_t prepared = PX_NONE;
    for (size_t proof = take_proof(b); proof < b->count; proof = take_proof(b)) {
        const size_t target = proof / b->candidates->rows, row = proof % b->candidates->rows;
        if (target != prepared) {
            px_proof_search_free(search);
            search = px_proof_search_new(b->claim, b->claim->targets[target], error);
            prepared = target;
        }
        double *place = px_row(b->places, row) + target * b->claim->uncertain->count;
        if (!search || !px_proof_search_run(search, px_row(b->candidates, row),
                                            px_row(b->values, row) + target, place,
                                            px_row(b->bounds, row) + target, error))
            return false;
    }
    return true;
}

bool px_prove(const px_claim *claim, const px_matrix *candidates, px_matrix *values,
              px_matrix *places, px_matrix *bounds, px_error *error)
{
    if (!px_matrix_resize(bounds, candidates->rows, claim->target_count, error))
        return false;
    batch b = {claim, candidates, values, places, bounds, candidates->rows * claim->target_count,
               0};
    bool failed = false;
#pragma omp parallel num_threads(px_part_count(b.count, 1))
    {
        px_error own;
        if (!work_on(&b, &own)) {
#pragma omp critical
            {
                *error = own;
                failed = true;
            }
        }
    }
    return !failed;
}
