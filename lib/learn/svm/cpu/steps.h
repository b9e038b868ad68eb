/* SMO on a subproblem, with Fan, Chen and Lin's second-order choice. */
#ifndef PX_LEARN_SVM_CPU_STEPS_H
#define PX_LEARN_SVM_CPU_STEPS_H

#include "compute/reals.h"
#include "learn/svm/cpu/loops.h"

/* Beyond any gradient of a subproblem, and small enough to square. */
static const real BARRED = 1e12F;
/* Stands in for a curvature that is not positive, as in LIBSVM. */
static const real FLATTEST = 1e-12F;

typedef union {
    real at[PX_SEATS];
    reals vectors[PX_SEATS / LANES];
} seat_values;

typedef struct {
    px_subproblem *problem;
    size_t vectors;
    seat_values gradient, half_diagonal;
    /* For each group: clamping a gradient to these bars the seats that cannot rise, or fall. */
    seat_values floors[2], ceilings[2];
} stepper;

PX_INLINE const real *matrix_row(const px_subproblem *problem, size_t seat)
{
    return (const real *)problem->matrix + seat * PX_MATRIX_STRIDE;
}

PX_INLINE words first_seats(void)
{
    words seats;
    UNROLL (lane, LANES)
        seats[lane] = (word)lane;
    return seats;
}

/* With its seat in the lowest bits, the best score says where it is. */
PX_INLINE reals tagged(reals scores, words seats)
{
    return (reals)(((words)scores & -(word)PX_SEATS) | seats);
}

PX_INLINE size_t seat_of(real score)
{
    word bits;
    memcpy(&bits, &score, sizeof bits);
    return (size_t)(bits & (PX_SEATS - 1));
}

PX_INLINE void set_bars(stepper *s, size_t group, size_t seat)
{
    const px_subproblem *p = s->problem;
    const bool belongs = p->groups[seat] == group;
    s->floors[group].at[seat] = belongs && p->beta[seat] < p->upper[seat] ? -BARRED : BARRED;
    s->ceilings[group].at[seat] = belongs && p->beta[seat] > p->lower[seat] ? BARRED : -BARRED;
}

/* Moves the gradient by `step` times the difference of two rows, and finds the best to rise. */
PX_INLINE size_t move_and_find_riser(stepper *s, size_t up, size_t down, real step, size_t group)
{
    const reals *plus = (const reals *)matrix_row(s->problem, up);
    const reals *minus = (const reals *)matrix_row(s->problem, down);
    reals least = splat(2 * BARRED);
    words seats = first_seats();
    for (size_t v = 0; v < s->vectors; v++, seats += LANES) {
        const reals gradient =
            multiply_add(splat(step), plus[v] - minus[v], s->gradient.vectors[v]);
        s->gradient.vectors[v] = gradient;
        least = lesser(tagged(greater(gradient, s->floors[group].vectors[v]), seats), least);
    }
    return seat_of(greatest(-least));
}

/* The seat whose fall would gain most, or PX_NONE if the group's gap is within the target. */
PX_INLINE size_t find_faller(const stepper *s, size_t up, size_t group, real target)
{
    if (s->floors[group].at[up] > 0)
        return PX_NONE;
    const reals *row = (const reals *)matrix_row(s->problem, up);
    const reals base = splat(s->gradient.at[up]), own = splat(s->half_diagonal.at[up]);
    reals best = {0}, widest = {0};
    words seats = first_seats();
    for (size_t v = 0; v < s->vectors; v++, seats += LANES) {
        const reals slope = greater(
            lesser(s->gradient.vectors[v], s->ceilings[group].vectors[v]) - base, (reals){0});
        const reals curvature =
            greater(own + s->half_diagonal.vectors[v] - row[v], splat(FLATTEST));
        widest = greater(slope, widest);
        best = greater(tagged(slope * slope / curvature, seats), best);
    }
    const size_t down = seat_of(greatest(best));
    return greatest(widest) > target && s->ceilings[group].at[down] > 0 ? down : PX_NONE;
}

/* Moves the two to their joint optimum, and returns how far, in units of the gap. */
PX_INLINE real take_step(stepper *s, size_t up, size_t down, size_t group)
{
    px_subproblem *p = s->problem;
    const double slope = s->gradient.at[down] - s->gradient.at[up];
    const double curvature =
        2.0 * (s->half_diagonal.at[up] + s->half_diagonal.at[down] - matrix_row(p, up)[down]);
    const double headroom = p->upper[up] - p->beta[up], legroom = p->beta[down] - p->lower[down];
    const double room = headroom < legroom ? headroom : legroom;
    const double ideal = slope * p->gap / (curvature > 0 ? curvature : FLATTEST);
    const double step = ideal < room ? ideal : room;
    p->beta[up] = step < headroom ? p->beta[up] + step : p->upper[up];
    p->beta[down] = step < legroom ? p->beta[down] - step : p->lower[down];
    set_bars(s, group, up);
    set_bars(s, group, down);
    return (real)(step / p->gap);
}

static size_t optimise(px_subproblem *problem, double share, size_t most_steps)
{
    stepper s;
    s.problem = problem;
    s.vectors = problem->extent / LANES;
    for (size_t seat = 0; seat < problem->extent; seat++) {
        s.gradient.at[seat] = (real)px_clamp(problem->gradient[seat], -BARRED / 4, BARRED / 4);
        s.half_diagonal.at[seat] = matrix_row(problem, seat)[seat] / 2;
        for (size_t group = 0; group < problem->group_count; group++)
            set_bars(&s, group, seat);
    }

    /* The groups take turns, until none has a step to take. */
    size_t steps = 0, group = 0, up = move_and_find_riser(&s, 0, 0, 0, group);
    for (size_t idle = 0; idle < problem->group_count && steps < most_steps;) {
        const size_t down = find_faller(&s, up, group, (real)share);
        const bool moves = down != PX_NONE;
        const real step = moves ? take_step(&s, up, down, group) : 0;
        steps += moves;
        idle = moves ? 0 : idle + 1;
        group ^= problem->group_count - 1;
        up = move_and_find_riser(&s, up, moves ? down : up, step, group);
    }
    return steps;
}

static void mirror(px_subproblem *problem, const uint32_t *seats, size_t count)
{
    for (size_t first = 0; first < problem->extent; first += PX_PANEL)
        for (size_t i = 0; i < count; i++) {
            const real *from = matrix_row(problem, seats[i]) + first;
            real *to = (real *)problem->matrix + first * PX_MATRIX_STRIDE + seats[i];
            UNROLL (j, PX_PANEL)
                to[j * PX_MATRIX_STRIDE] = from[j];
        }
}

#endif
