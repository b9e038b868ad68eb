#include "learn/mlp/engine/team.h"

static const double MEMORY = 0.75;    /* what is left of a stint's weight after the next */
static const double MOST_LOSS = 0.02; /* of the time, to trials that fail */
static const double SHORTEST_REST = 3 * PX_STINT_SECONDS, LONGEST_REST = 0.5;
static const double ALARM = 2; /* a stint so many times slower than the others ends a rest */

size_t px_team_plan(px_team *team, size_t most_threads)
{
    if (team->size == 0 || team->size > most_threads)
        *team = (px_team){.size = most_threads, .rival = 1, .rest = SHORTEST_REST};
    if (team->rest > 0)
        return team->size;
    team->rival = px_min(team->rival, most_threads);
    if (team->rival == team->size)
        team->rival = team->size < most_threads ? px_min(2 * team->size, most_threads) : 1;
    return team->rival;
}

/* Rivals double, until a larger team loses. */
static void end_trial(px_team *team, double loss)
{
    const bool has_overshot = loss >= 0 && team->rival > team->size;
    *team = (px_team){.size = loss < 0 ? team->rival : team->size,
                      .rival = has_overshot ? 1 : 2 * team->rival,
                      .rest = px_clamp(loss / MOST_LOSS, SHORTEST_REST, LONGEST_REST)};
}

void px_team_record(px_team *team, size_t batches, double seconds)
{
    const double usual =
        team->batches > 0 ? team->seconds / team->batches * (double)batches : seconds;
    if (team->rest <= 0) {
        end_trial(team, seconds - usual);
        return;
    }
    team->rest -= seconds;
    team->seconds = MEMORY * team->seconds + seconds;
    team->batches = MEMORY * team->batches + (double)batches;
    if (team->size > 1 && seconds > ALARM * usual) {
        team->rest = 0;
        team->rival = 1;
    }
}
