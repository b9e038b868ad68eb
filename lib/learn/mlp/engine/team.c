#include "learn/mlp/engine/team.h"

#include <math.h>

static const double STINT_SECONDS = 0.004;
static const double MOST_LOSS = 0.02; /* of the time, to trials that fail */

static size_t next_rival(px_team *team, size_t most)
{
    team->grew = team->size == 1 || (team->size < most && !team->grew);
    return team->grew ? px_min(2 * team->size, most) : px_divide_up(team->size, 2);
}

px_stint px_team_plan(px_team *team, size_t most_threads)
{
    if (most_threads == 1)
        return (px_stint){1, SIZE_MAX};
    if (team->size == 0 || team->size > most_threads)
        *team = (px_team){.size = most_threads, .pace = STINT_SECONDS, .rest = STINT_SECONDS};
    if (team->seconds >= team->rest)
        team->rival = next_rival(team, most_threads);
    return (px_stint){team->rival ? team->rival : team->size,
                      (size_t)px_clamp(STINT_SECONDS / team->pace, 1, 1e4)};
}

void px_team_record(px_team *team, size_t batches, double seconds)
{
    if (!team->rival) {
        team->seconds += seconds;
        team->batches += batches;
        team->pace = team->seconds / (double)team->batches;
        return;
    }
    const double loss = seconds - team->pace * (double)batches;
    if (loss < 0)
        team->size = team->rival;
    team->rest = px_clamp(loss / MOST_LOSS, 4 * STINT_SECONDS, 1);
    team->rival = team->batches = 0;
    team->seconds = 0;
}
