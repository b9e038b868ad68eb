/* Gradient steps alone: one network, or one for each trade-off. */
#include "learn/mlp/method/exam.h"
#include "learn/mlp/method/health.h"
#include "learn/mlp/method/methods.h"

static bool fetch(const px_course *c, float *networks, px_error *error)
{
    for (size_t pupil = 0; pupil < c->settings->population; pupil++)
        if (!px_mlp_get(c->engine, pupil, networks + pupil * c->network_size, error))
            return false;
    return true;
}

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
    if (c->held.count > 0 && !(fetch(c, networks, error) &&
                               px_examine(c, &c->held, networks, s->population, &held, error) &&
                               px_podium_offer(podium, networks, &held, error)))
        return false;
    return px_note_epoch(journal, school, &held, error);
}

bool px_train_by_gradient(px_podium *podium, px_journal *journal, px_error *error)
{
    const px_course *c = podium->course;
    const size_t pupils = c->settings->population, size = c->network_size;
    PX_AUTO(px_school) school = {0};
    PX_AUTO(px_arena) scratch = {0};
    float *networks = PX_NEW(&scratch, float, pupils *size);
    if (!px_arena_check(&scratch, error) || !px_school_open(&school, c, pupils, error))
        return false;
    for (size_t pupil = 0; pupil < pupils; pupil++) {
        px_course_draw(c, pupil, networks);
        if (!px_mlp_set(c->engine, pupil, networks, error))
            return false;
    }
    while (!journal->finished)
        if (!run_epoch(&school, podium, journal, networks, error))
            return false;

    if (!fetch(c, networks, error))
        return false;
    for (size_t pupil = 0; pupil < pupils; pupil++)
        if (!px_check_health(c, networks + pupil * size, &school.lessons[pupil], school.peak,
                             error))
            return false;
    return c->held.count > 0 || px_podium_try(podium, networks, pupils, error);
}
