#include "learn/svm/apply/linear.h"

#include <math.h>

enum { FEW_WEIGHTS = 1 << 22 };
static const double ROUNDING = 1e-6;

/* What rounding leaves of the sum must be dropped, since s.s may be 1e18. */
static double excess_of(const px_machine *machine)
{
    double sum = 0, size = 0;
    for (size_t i = 0; i < machine->count; i++) {
        sum += machine->coefficients[i];
        size += fabs(machine->coefficients[i]);
    }
    return fabs(sum) > ROUNDING * size ? sum : 0;
}

bool px_is_balanced(const px_svm *svm)
{
    for (size_t m = 0; m < svm->machine_count; m++)
        if (excess_of(&svm->machines[m]) != 0)
            return false;
    return true;
}

bool px_add_shift(double *biases, const px_svm *svm, const px_points *vectors, px_error *error)
{
    PX_AUTO(px_arena) arena = {0};
    double *dots = PX_NEW(&arena, double, vectors->count);
    if (!px_arena_check(&arena, error))
        return false;
    for (size_t first = 0; first < vectors->count; first += PX_PANEL)
        px_panel_dots(vectors, first, vectors->frame->shift, dots + first);
    for (size_t m = 0; m < svm->machine_count; m++) {
        const px_machine *machine = &svm->machines[m];
        const double excess = excess_of(machine);
        long double sum = excess != 0 ? excess * vectors->frame->shift_norm : 0;
        for (size_t i = 0; i < machine->count; i++)
            sum += (long double)machine->coefficients[i] * dots[machine->vectors[i]];
        biases[m] = (double)(biases[m] + sum);
    }
    return true;
}

bool px_is_worth_collapsing(const px_svm *svm)
{
    const px_data *vectors = &svm->vectors;
    return vectors->rows > 0 &&
           svm->machine_count * vectors->columns <= px_max(FEW_WEIGHTS, px_value_count(vectors));
}

void px_collapse(double *weights, const px_svm *svm, const px_points *vectors)
{
    const px_frame *frame = vectors->frame;
    for (size_t m = 0; m < svm->machine_count; m++, weights += frame->dimension) {
        const px_machine *machine = &svm->machines[m];
        for (size_t i = 0; i < machine->count; i++)
            px_point_add(vectors, machine->vectors[i], machine->coefficients[i], weights);
        const double excess = excess_of(machine);
        for (size_t k = 0; k < frame->dimension && excess != 0; k++)
            weights[k] += excess * frame->shift[k];
    }
}

void px_weigh(const double *weights, size_t machines, const px_points *tile, px_sums sums)
{
    for (size_t first = 0; first < tile->count; first += PX_PANEL)
        for (size_t m = 0; m < machines; m++)
            px_panel_dots(tile, first, weights + m * tile->frame->dimension,
                          px_sums_of(sums, m) + first);
}
