#include "learn/svm/apply/screen.h"

#include <float.h>
#include <math.h>

/*
 * A leeway allows for every value of the kernel being 1, and wrong by this many deviations in the
 * worst direction. Errors cannot be trusted to cancel: discrete data repeats them.
 */
static const double DEVIATIONS = 6;
/* As a share of the margin. */
static const double WIDEST_LEEWAY = 0.25;
/* Beyond this, an error in the exponent is no longer a small one in the value. */
static const double LARGEST_ERROR = 1e-3;

bool px_may_screen(const px_rule *rule)
{
    return rule->svm->kernel.shape == PX_RBF && !rule->frame.sparse &&
           px_candidates(rule->svm) > 0 && !rule->extras.probabilities && !rule->extras.decisions;
}

bool px_find_leeways(px_leeway *leeways, const px_svm *svm, const px_points *vectors,
                     double *errors)
{
    bool narrow = true;
    for (size_t i = 0; i < svm->vectors.rows; i++) {
        errors[i] = px_quick_error(vectors, i) + FLT_EPSILON / 2; /* the sum has roundings too */
        narrow &= errors[i] < LARGEST_ERROR;
    }
    for (size_t m = 0; m < svm->machine_count; m++) {
        const px_machine *machine = &svm->machines[m];
        px_leeway leeway = {0};
        for (size_t i = 0; i < machine->count; i++) {
            const double size = DEVIATIONS * fabs(machine->coefficients[i]);
            leeway.fixed += size * errors[machine->vectors[i]] + FLT_MIN;
            leeway.factor += size;
        }
        leeways[m] = leeway;
        /* A row is typically as rough as the vectors. */
        const double margin = svm->type == PX_ONE_CLASS ? machine->rho : 1;
        narrow &= 2 * leeway.fixed < WIDEST_LEEWAY * margin && leeway.factor < FLT_MAX;
    }
    return narrow;
}

static double sum_precisely(const px_rule *rule, const px_tile_desk *desk,
                            const px_machine *machine)
{
    const px_frame *frame = &rule->frame;
    double sum = 0;
    for (size_t i = 0; i < machine->count; i++) {
        px_data_row(&rule->svm->vectors, machine->vectors[i], desk->vector);
        const double distance =
            rule->loops->distance(desk->row, desk->vector, frame->divisors, frame->dimension);
        sum += machine->coefficients[i] * exp(-frame->kernel.gamma * distance);
    }
    return sum;
}

/* After a poll: whether a class could still get as many votes as another is sure of. */
static bool is_in_the_running(const px_poll *poll, size_t candidate, size_t place, double lead)
{
    return (double)(poll->classes - 1) - poll->losses[candidate * PX_PANEL + place] >= lead;
}

static void recount(const px_rule *rule, const px_tile_desk *desk, const px_tile *tile,
                    const px_poll *poll, size_t lane)
{
    const size_t row = tile->first + lane, place = lane % PX_PANEL;
    const double error = px_quick_error(&tile->points, lane);
    double lead = 0;
    for (size_t c = 0; c < poll->classes; c++)
        lead = fmax(lead, poll->wins[c * PX_PANEL + place]);
    px_data_row_within(tile->data, row, rule->frame.dimension, desk->row);

    for (size_t a = 0, m = 0; a < poll->classes; a++)
        for (size_t b = a + 1; b < poll->classes; b++, m++) {
            double *sum = px_sums_of(tile->sums, m) + lane;
            const px_leeway leeway = rule->leeways[m];
            if (fabs(*sum + rule->biases[m]) > leeway.fixed + leeway.factor * error)
                continue;
            if (!isfinite(*sum) || is_in_the_running(poll, a, place, lead) ||
                is_in_the_running(poll, b, place, lead))
                *sum = sum_precisely(rule, desk, &rule->svm->machines[m]) *
                       px_fade(&rule->frame, tile->data, row);
        }
    px_conclude(rule, desk, tile, lane);
}

void px_screen_tile(const px_rule *rule, const px_tile_desk *desk, const px_tile *tile)
{
    const px_poll poll = {px_candidates(rule->svm), rule->biases, rule->leeways, desk->wins,
                          desk->losses};
    for (size_t first = 0; first < tile->count; first += PX_PANEL) {
        _Alignas(64) double errors[PX_PANEL], winners[PX_PANEL];
        for (size_t i = 0; i < PX_PANEL; i++)
            errors[i] = px_quick_error(&tile->points, first + i);
        const px_sums sums = {tile->sums.values + first, PX_PANEL, tile->sums.stride};
        rule->loops->poll(&poll, sums, errors, winners);
        for (size_t i = 0; i < px_min(PX_PANEL, tile->count - first); i++)
            if (isnan(winners[i]))
                recount(rule, desk, tile, &poll, first + i);
            else
                *px_row(tile->results, tile->first + first + i) =
                    px_prediction_for(rule->svm, winners[i]);
    }
}
