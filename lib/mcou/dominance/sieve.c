#include "mcou/dominance/sieve.h"

#include <string.h>

enum { MOST_CHAMPIONS = 16, TRIAL_ROWS = 128, LEAST_CAUGHT = 16, LONGEST_REST = 8192 };

static bool dominates(const double *a, const double *b, size_t criteria)
{
    bool worse = false, better = false;
    for (size_t j = 0; j < criteria; j++) {
        worse |= a[j] > b[j];
        better |= a[j] < b[j];
    }
    return better && !worse;
}

static void promote(px_matrix *champions, size_t place)
{
    double *above = px_row(champions, place - 1), *below = px_row(champions, place);
    for (size_t j = 0; j < champions->columns; j++) {
        const double swapped = above[j];
        above[j] = below[j];
        below[j] = swapped;
    }
}

/* A row that passes takes the place of a champion that it beats, or else of the least useful. */
static bool passes(px_matrix *champions, const double *row)
{
    const size_t criteria = champions->columns;
    for (size_t place = 0; place < champions->rows; place++) {
        if (dominates(px_row(champions, place), row, criteria)) {
            if (place > 0)
                promote(champions, place);
            return false;
        }
    }
    size_t place = 0;
    while (place < px_min(champions->rows, MOST_CHAMPIONS - 1) &&
           !dominates(row, px_row(champions, place), criteria))
        place++;
    champions->rows = px_max(champions->rows, place + 1);
    memcpy(px_row(champions, place), row, criteria * sizeof *row);
    return true;
}

/* Where nearly all rows pass, as on a front, trying them is wasted, and is done ever more rarely.
 */
static bool sift(px_sieve *s, const double *row)
{
    if (s->resting > 0) {
        s->resting--;
        return true;
    }
    const bool passed = passes(&s->champions, row);
    s->caught += !passed;
    if (++s->tried == TRIAL_ROWS) {
        s->rest = s->caught < LEAST_CAUGHT ? px_min(2 * s->rest + TRIAL_ROWS, LONGEST_REST) : 0;
        s->resting = s->rest;
        s->tried = s->caught = 0;
    }
    return passed;
}

bool px_sieve_apply(px_sieve *sieve, const px_matrix *scores, bool *passed, px_error *error)
{
    const size_t known = sieve->champions.rows;
    if (!px_matrix_resize(&sieve->champions, MOST_CHAMPIONS, px_criterion_count(scores), error))
        return false;
    sieve->champions.rows = known;
    for (size_t row = 0; row < scores->rows; row++)
        passed[row] =
            px_standing_of(scores, row) == PX_IS_FEASIBLE && sift(sieve, px_row(scores, row));
    return true;
}

void px_sieve_free(px_sieve *sieve)
{
    px_matrix_free(&sieve->champions);
}
