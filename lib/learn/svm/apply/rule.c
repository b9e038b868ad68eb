#include "learn/svm/apply/rule.h"

#include "learn/svm/apply/probability.h"

#include <math.h>
#include <string.h>

double px_fade(const px_frame *frame, const px_data *data, size_t row)
{
    if (frame->kernel.shape != PX_RBF || data->storage != PX_SPARSE)
        return 1;
    const px_entries entries = px_data_entries(data, row);
    double squares = 0;
    for (size_t i = entries.count; i-- > 0 && entries.indices[i] >= frame->dimension;)
        squares += entries.values[i] * entries.values[i];
    return squares > 0 && frame->kernel.gamma > 0 ? exp(-frame->kernel.gamma * squares) : 1;
}

void px_fade_tile(const px_rule *rule, const px_tile *tile)
{
    for (size_t lane = 0; lane < tile->count; lane++) {
        const double fade = px_fade(&rule->frame, tile->data, tile->first + lane);
        for (size_t m = 0; m < rule->svm->machine_count && fade != 1; m++)
            px_sums_of(tile->sums, m)[lane] *= fade;
    }
}

static size_t first_greatest(const double *values, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (values[i] > values[best])
            best = i;
    return best;
}

static size_t vote(const double *decisions, size_t classes, double *wins)
{
    memset(wins, 0, classes * sizeof *wins);
    for (size_t a = 0; a < classes; a++) {
        size_t won = 0;
        for (size_t b = a + 1; b < classes; b++, decisions++) {
            won += *decisions > 0;
            wins[b] += *decisions <= 0;
        }
        wins[a] += (double)won;
    }
    return first_greatest(wins, classes);
}

void px_conclude(const px_rule *rule, const px_tile_desk *desk, const px_tile *tile, size_t lane)
{
    const px_svm *svm = rule->svm;
    double *result = px_row(tile->results, tile->first + lane);
    double *decisions = rule->extras.decisions
                            ? result + tile->results->columns - svm->machine_count
                            : desk->decisions;
    bool finite = true;
    for (size_t m = 0; m < svm->machine_count; m++) {
        decisions[m] = px_sums_of(tile->sums, m)[lane] + rule->biases[m];
        finite &= isfinite(decisions[m]) != 0;
    }
    if (!finite) {
        for (size_t i = 0; i < tile->results->columns; i++)
            result[i] = NAN;
    } else if (rule->extras.probabilities) {
        px_couple(svm, decisions, desk->coupling, result + 1);
        *result = (double)first_greatest(result + 1, svm->class_count);
    } else if (px_candidates(svm) > 0) {
        *result = px_prediction_for(svm, (double)vote(decisions, px_candidates(svm), desk->votes));
    } else {
        *result = *decisions;
    }
}
