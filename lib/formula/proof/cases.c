#include "formula/proof/cases.h"

/* Each doubles the work. A small box seldom lies on more edges. */
enum { MOST_FORKS = 3 };

static bool has_two_values(const px_enclosure *e, size_t step)
{
    const px_operation operation = e->tape.steps[step].operation;
    const px_range range = e->forms[step].range;
    const bool is_whole = (operation >= PX_LESS && operation <= PX_NOT) ||
                          (operation >= PX_SIGN && operation <= PX_TRUNC);
    return is_whole && !range.may_be_nan && range.values.high - range.values.low == 1;
}

static px_interval fork_from(px_enclosure *e, size_t step, size_t wanted, size_t forks,
                             uint64_t *spent)
{
    while (step < wanted && !has_two_values(e, step))
        step++;
    if (step >= wanted || forks == MOST_FORKS)
        return e->forms[wanted].range.values;

    const px_interval both = e->forms[step].range.values;
    px_interval cases[2];
    for (size_t i = 0; i < 2; i++) {
        const double value = i == 0 ? both.low : both.high;
        const bool either_zero = value == 0 && px_has_both_signs(both);
        px_enclose_assuming(e, step, either_zero ? (px_interval){-0.0, 0} : px_point(value));
        cases[i] = fork_from(e, step + 1, wanted, forks + 1, spent);
    }
    *spent += 2;
    return px_hull(cases[0], cases[1]);
}

px_interval px_enclose_by_cases(px_enclosure *enclosure, size_t step, uint64_t *spent)
{
    return fork_from(enclosure, enclosure->tape.fixed_count, step, 0, spent);
}
