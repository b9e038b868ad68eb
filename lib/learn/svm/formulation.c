#include "learn/svm/formulation.h"

#include "base/sum.h"

/* Of a variable on the side whose label is `sign`. */
static double linear_term(const px_lineup *lineup, const px_svm_settings *settings, size_t point,
                          double sign)
{
    switch (settings->type) {
    case PX_C_SVC: return -sign;
    case PX_EPSILON_SVR: return sign * settings->tube - lineup->targets[point];
    case PX_NU_SVR: return -lineup->targets[point];
    default: return 0;
    }
}

/* Moves one variable after another to its far bound, until they have taken up the amount. */
static void spread(px_dual *dual, size_t first, size_t end, double amount)
{
    for (size_t i = first; i < end && amount > 0; i++) {
        const double share = fmin(amount, dual->upper[i] - dual->lower[i]);
        dual->beta[i] = dual->upper[i] > 0 ? share : -share;
        amount -= share;
    }
}

static void start_from_nu(px_dual *dual, const px_svm_settings *settings, const double room[2])
{
    const size_t split = dual->sides[0].count;
    double amount = settings->nu * room[0];
    if (settings->type == PX_NU_SVR)
        amount /= 2;
    /* A fold may have too few rows of a class for a nu that suits the whole. */
    if (settings->type == PX_NU_SVC)
        amount = fmin(settings->nu * (room[0] + room[1]) / 2, fmin(room[0], room[1]));
    spread(dual, 0, split, amount);
    spread(dual, split, px_dual_size(dual), amount);
}

void px_dual_pose(px_dual *dual, const px_lineup *lineup, const px_svm_settings *settings,
                  size_t held_out)
{
    const px_svm_type type = settings->type;
    const double cost = type == PX_NU_SVC || type == PX_ONE_CLASS ? 1 : settings->cost;
    double room[2] = {0};
    for (size_t s = 0, i = 0; s < 2; s++) {
        const px_side side = dual->sides[s];
        for (size_t point = side.first; point < side.first + side.count; point++, i++) {
            const double bound =
                lineup->folds[point] == held_out ? 0 : cost * lineup->weights[point];
            dual->lower[i] = s == 0 ? 0 : -bound;
            dual->upper[i] = s == 0 ? bound : 0;
            dual->beta[i] = 0;
            dual->gradient[i] = dual->linear[i] =
                linear_term(lineup, settings, point, s == 0 ? 1 : -1);
            room[s] += bound;
        }
    }
    dual->separate = type == PX_NU_SVC || type == PX_NU_SVR;
    dual->steps = 0;
    if (dual->separate || type == PX_ONE_CLASS)
        start_from_nu(dual, settings, room);
}

/* The gradient of the free variables; without any, the middle of what the others allow. */
static double level_of(const px_dual *dual, size_t first, size_t end)
{
    double sum = 0;
    size_t free = 0;
    for (size_t i = first; i < end; i++)
        if (dual->beta[i] > dual->lower[i] && dual->beta[i] < dual->upper[i]) {
            sum += dual->gradient[i];
            free++;
        }
    if (free > 0)
        return sum / (double)free;
    const px_slopes slopes = px_dual_slopes(dual, first, end);
    if (isinf(slopes.rise))
        return isinf(slopes.fall) ? 0 : slopes.fall;
    return isinf(slopes.fall) ? slopes.rise : (slopes.rise + slopes.fall) / 2;
}

px_solution px_dual_solution(const px_dual *dual, px_svm_type type)
{
    const size_t size = px_dual_size(dual), split = px_dual_split(dual);
    px_solution solution = {.level = level_of(dual, 0, split), .margin = 1};
    if (dual->separate) {
        const double first = solution.level, second = level_of(dual, split, size);
        solution.level = (first + second) / 2;
        solution.margin = type == PX_NU_SVC ? (first - second) / 2 : 1;
    }
    px_sum twice = {0};
    for (size_t i = 0; i < size; i++)
        if (dual->beta[i] != 0)
            px_sum_add(&twice, dual->beta[i] * (dual->gradient[i] + dual->linear[i]));
    solution.objective = px_sum_total(twice) / 2;
    return solution;
}

double px_greatest_nu(const px_lineup *lineup, const px_side sides[2])
{
    double weights[2] = {0};
    for (size_t s = 0; s < 2; s++)
        for (size_t i = 0; i < sides[s].count; i++)
            weights[s] += lineup->weights[sides[s].first + i];
    return 2 * fmin(weights[0], weights[1]) / (weights[0] + weights[1]);
}
