#include "mcou/box/spread.h"

#include "cluster/parcel.h"

/* Duties. Their terms are the archive's scenarios, any chosen targets, and a proof's limits. */
enum { SCAN, SEARCH, PROVE };
enum { VALUES, PLACES, BOUNDS };
enum { EVALUATIONS, CORRECTED };

typedef struct {
    double tolerance;
    uint64_t budget;
} limits;

/* A duty needs only some of these. */
typedef struct {
    px_box *box;
    px_archive *archive;
    px_certifier *certifier;
} means;

static bool worsen_verdicts(const means *m, const px_errand *errand, px_error *error)
{
    px_matrix *const *sheets = errand->sheets;
    px_verdicts verdicts = {.values = *sheets[VALUES], .places = *sheets[PLACES]};
    if (errand->duty == SEARCH) {
        const bool *chosen = errand->terms.length > 0 ? (const bool *)errand->terms.bytes : NULL;
        return px_box_search(m->box, errand->items, chosen, &verdicts, error);
    }
    verdicts.bounds = *sheets[BOUNDS];
    const bool ok = px_certify(m->certifier, errand->items, &verdicts, error);
    *sheets[BOUNDS] = verdicts.bounds; /* it alone may have moved */
    return ok;
}

static bool perform(void *context, px_errand *errand, px_error *error)
{
    const means *m = context;
    return errand->duty == SCAN
               ? px_archive_scan(m->archive, errand->items, errand->sheets[0], error)
               : worsen_verdicts(m, errand, error);
}

static bool run(means m, px_errand *errand, px_pace *pace, px_error *error)
{
    if (!px_run_errand(m.box->compute->cluster, errand, (px_performer){perform, &m}, pace, error))
        return false;
    m.box->evaluations += errand->tallies[EVALUATIONS];
    return true;
}

static px_span bytes_of(const px_matrix *matrix)
{
    return (px_span){(const char *)matrix->values, matrix->rows * matrix->columns * sizeof(double)};
}

bool px_spread_scan(px_archive *archive, const px_matrix *candidates, px_matrix *results,
                    px_error *error)
{
    px_errand errand = {.duty = SCAN,
                        .terms = bytes_of(&archive->scenarios),
                        .items = candidates,
                        .sheets = {results},
                        .sheet_count = 1};
    return run((means){.box = archive->box, .archive = archive}, &errand, &archive->pace, error);
}

bool px_spread_search(px_box *box, const px_matrix *candidates, const bool *chosen,
                      px_verdicts *verdicts, px_error *error)
{
    px_errand errand = {
        .duty = SEARCH,
        .terms = {(const char *)chosen, chosen ? box->agenda->count * sizeof *chosen : 0},
        .items = candidates,
        .sheets = {&verdicts->values, &verdicts->places},
        .sheet_count = 2,
        .given_count = 2};
    return run((means){.box = box}, &errand, &box->pace, error);
}

bool px_spread_proofs(px_certifier *certifier, const px_matrix *candidates, px_verdicts *verdicts,
                      px_error *error)
{
    const limits wanted = {certifier->claim.tolerance, certifier->claim.budget};
    px_errand errand = {.duty = PROVE,
                        .terms = {(const char *)&wanted, sizeof wanted},
                        .items = candidates,
                        .sheets = {&verdicts->values, &verdicts->places, &verdicts->bounds},
                        .sheet_count = 3,
                        .given_count = 2};
    const means m = {.box = certifier->box, .certifier = certifier};
    if (!run(m, &errand, &certifier->pace, error))
        return false;
    certifier->corrected += errand.tallies[CORRECTED];
    px_note_gaps(certifier, verdicts);
    return true;
}

static bool adopt_scenarios(px_archive *archive, px_span terms, px_error *error)
{
    if (archive->scenarios.rows > 0 && px_span_equal(terms, bytes_of(&archive->scenarios)))
        return true;
    px_evaluator_free(archive->evaluator);
    archive->evaluator = NULL;
    const size_t factors = archive->box->nominal.columns;
    const size_t rows = factors > 0 ? terms.length / sizeof(double) / factors : 1;
    return px_matrix_resize(&archive->scenarios, rows, factors, error) &&
           PX_UNPACK(&terms, archive->scenarios.values, rows * factors, error);
}

static bool adopt_limits(const means *m, px_span terms, px_error *error)
{
    limits wanted;
    px_certifier_free(m->certifier);
    *m->certifier = (px_certifier){0};
    return PX_UNPACK(&terms, &wanted, 1, error) &&
           px_certifier_start(m->certifier, m->box, wanted.tolerance, wanted.budget, error);
}

static bool stand_in(void *context, px_errand *errand, px_error *error)
{
    const means *m = context;
    const uint64_t before = px_box_evaluations(m->box);
    if ((errand->duty == SCAN && !adopt_scenarios(m->archive, errand->terms, error)) ||
        (errand->duty == PROVE && !adopt_limits(m, errand->terms, error)))
        return false;
    px_compute_begin(m->box->compute);
    const bool ok = perform(context, errand, error);
    px_compute_end(m->box->compute);
    errand->tallies[EVALUATIONS] = px_box_evaluations(m->box) - before;
    errand->tallies[CORRECTED] = errand->duty == PROVE ? m->certifier->corrected : 0;
    return ok;
}

bool px_box_serve(px_box *box, px_error *error)
{
    PX_AUTO(px_archive) archive = {.box = box};
    PX_AUTO(px_certifier) certifier = {0};
    means m = {box, &archive, &certifier};
    return px_serve_errands(box->compute->cluster, box->compute->monitor,
                            (px_performer){stand_in, &m}, error);
}
