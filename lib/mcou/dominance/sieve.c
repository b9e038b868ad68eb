#include "mcou/dominance/sieve.h"

#include <string.h>

enum { MOST_CHAMPIONS = 16 };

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

bool px_sieve_apply(px_sieve *sieve, const px_matrix *scores, bool *passed, px_error *error)
{
    const size_t known = sieve->champions.rows;
    if (!px_matrix_resize(&sieve->champions, MOST_CHAMPIONS, px_criterion_count(scores), error))
        return false;
    sieve->champions.rows = known;
    for (size_t row = 0; row < scores->rows; row++)
        passed[row] = px_standing_of(scores, row) == PX_IS_FEASIBLE &&
                      passes(&sieve->champions, px_row(scores, row));
    return true;
}

void px_sieve_free(px_sieve *sieve)
{
    px_matrix_free(&sieve->champions);
}
