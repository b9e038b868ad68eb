/* The choice of how many threads share a batch, on imaginary machines. */
#include "unit.h"

#include "learn/mlp/engine/team.h"

enum { THREADS = 16 };
static const double BATCH_SECONDS = 2e-4, TIME_SLICE = 4e-3, RUN_SECONDS = 30;

/* A thread without a core of its own keeps the others waiting at every meeting. */
static double batch_seconds(size_t threads, size_t free_cores)
{
    return BATCH_SECONDS / (double)threads + (threads > free_cores ? 2 * TIME_SLICE : 0);
}

/* The batches that are done, as a share of what the best team would do. */
static double efficiency(px_team *team, size_t free_cores)
{
    double elapsed = 0, done = 0;
    while (elapsed < RUN_SECONDS) {
        const size_t threads = px_team_plan(team, THREADS);
        EXPECT(threads >= 1 && threads <= THREADS, "%zu threads", threads);
        const double pace = batch_seconds(threads, free_cores);
        const double batches = ceil(PX_STINT_SECONDS / pace);
        px_team_record(team, (size_t)batches, batches * pace);
        elapsed += batches * pace;
        done += batches;
    }
    return done * batch_seconds(free_cores, free_cores) / elapsed;
}

START_TEST(a_team_follows_the_cores_that_are_free)
{
    static const size_t FREE_CORES[] = {THREADS, 1, 4, THREADS, 2, 1, 8};
    px_team team = {0};
    for (size_t i = 0; i < PX_LENGTH(FREE_CORES); i++)
        ck_assert_double_gt(efficiency(&team, FREE_CORES[i]), 0.9);
}
END_TEST

TESTS
{
    tcase_add_test(plain, a_team_follows_the_cores_that_are_free);
}
