#include "learn/svm/cluster/plan.h"

#include <math.h>

/* Seconds for each variable: of steps, which ranks cannot share, and of their talk in between. */
static const double STEPPING = 1e-6, TALKING = 1e-6;

/* It supposes that a tenth of the rows are support vectors. */
double px_solving_seconds(const px_points *points, size_t size)
{
    const double multiplications_a_second = 2e10, count = (double)size;
    return count * count / 10 * (double)(px_points_width(points) + 20) / multiplications_a_second;
}

static double seconds_on(const px_assignment *machine, const px_points *points, size_t ranks)
{
    const size_t size = px_assignment_size(machine);
    return px_solving_seconds(points, size) / (double)ranks +
           (double)size * (STEPPING + (ranks > 1 ? TALKING : 0));
}

static double total_seconds(px_assignment *const *queue, size_t count, const px_points *points)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += seconds_on(queue[i], points, 1);
    return total;
}

/* No less than an even share, the largest machine, or the two that one rank must take first. */
static double seconds_if_dealt(px_assignment *const *queue, size_t count, double total,
                               const px_points *points, size_t ranks)
{
    const double two = count > ranks ? total_seconds(queue + ranks - 1, 2, points) : 0;
    return fmax(total / (double)ranks, fmax(total_seconds(queue, px_min(count, 1), points), two));
}

size_t px_count_joint_machines(px_assignment *const *queue, size_t count, const px_points *points,
                               size_t ranks)
{
    if (ranks == 1)
        return 0;
    size_t best = 0;
    double joint = 0, rest = total_seconds(queue, count, points);
    double least = seconds_if_dealt(queue, count, rest, points, ranks);
    for (size_t i = 1; i <= count; i++) {
        joint += seconds_on(queue[i - 1], points, ranks);
        rest -= seconds_on(queue[i - 1], points, 1);
        const double seconds = joint + seconds_if_dealt(queue + i, count - i, rest, points, ranks);
        if (seconds < least) {
            least = seconds;
            best = i;
        }
    }
    return best;
}

/*
 * Asking for a machine can take longer than solving it, so small ones go together. Bundles shrink
 * with the work that is left, since the estimates are rough and all ranks should end at once.
 */
size_t px_bundle_machines(px_assignment *const *queue, size_t count, const px_points *points,
                          size_t ranks, size_t *ends)
{
    static const double SHORTEST = 0.003, LONGEST = 0.1; /* seconds */
    enum { PARTS_OF_REST = 3, FEWEST_EACH = 8 };
    double rest = total_seconds(queue, count, points);
    const double shortest = fmin(SHORTEST, rest / (double)(FEWEST_EACH * ranks));
    size_t bundles = 0;
    for (size_t end = 0; end < count; ends[bundles++] = end) {
        const double room = px_clamp(rest / (double)(PARTS_OF_REST * ranks), shortest, LONGEST);
        double seconds = seconds_on(queue[end++], points, 1);
        while (end < count && seconds + seconds_on(queue[end], points, 1) <= room)
            seconds += seconds_on(queue[end++], points, 1);
        rest -= seconds;
    }
    return bundles;
}
