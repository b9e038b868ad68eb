/* Gradient steps alone: one network, or one for each trade-off. */
#include "learn/mlp/method/exam.h"
#include "learn/mlp/method/methods.h"

static bool run_epoch(px_school *school, px_podium *podium, px_journal *journal, float *networks,
                      px_error *error)
{
    const px_course *c = podium->course;
    const px_mlp_settings *s = c->settings;
    const size_t done = school->epoch_count;
    PX_AUTO(px_matrix) held = {0};
    if (!px_school_teach(school, s->population, px_falling_rate(s->rate, done, s->epochs),
                         px_falling_rate(s->rate, done + 1, s->epochs), error))
        return false;
    if (c->held.count > 0 && !(px_school_fetch(school, s->population, networks, error) &&
                               px_examine(c, &c->held, networks, s->population, &held, error) &&
                               px_podium_offer(podium, networks, &held, error)))
        return false;
    return px_note_epoch(journal, school, &held, error);
}

bool px_train_by_gradient(px_podium *podium, px_journal *journal, px_error *error)
{
    const px_course *c = podium->course;
    const size_t pupils = c->settings->population;
    PX_AUTO(px_school) school = {0};
    PX_AUTO(px_arena) scratch = {0};
    float *networks = PX_NEW(&scratch, float, pupils * c->network_size);
    if (!px_arena_check(&scratch, error) || !px_school_open(&school, c, pupils, error) ||
        !px_school_enrol(&school, pupils, networks, error))
        return false;
    while (!journal->finished)
        if (!run_epoch(&school, podium, journal, networks, error))
            return false;
    return px_school_fetch(&school, pupils, networks, error) &&
           px_check_pupils(&school, pupils, networks, error) &&
           (c->held.count > 0 || px_podium_try(podium, networks, pupils, error));
}
