#include "learn/mlp/method/fit.h"

#include "cluster/collective.h"
#include "learn/mlp/method/defaults.h"
#include "learn/mlp/method/health.h"
#include "learn/mlp/method/methods.h"

enum { MOST_EVOLVED_WEIGHTS = 20000, MANY_EVOLVED_WEIGHTS = 1000 };
static const double FIRMER_DECAY = 10, FIRMEST_DECAY = 0.1; /* a factor, and a limit */

static bool check_size(const px_course *c, px_error *error)
{
    if (c->settings->method != PX_BY_EVOLUTION)
        return true;
    if (c->network_size > MOST_EVOLVED_WEIGHTS)
        return px_fail_usage(error,
                             "--method evolve: %zu weights are too many for evolution alone, which "
                             "takes %d; use --method hybrid, or a smaller --hidden",
                             c->network_size, MOST_EVOLVED_WEIGHTS);
    if (c->network_size > MANY_EVOLVED_WEIGHTS)
        px_tell(c->monitor, PX_NOTE,
                "warning: evolution alone suits small networks, and this has %zu weights; "
                "--method hybrid is likely to do far better",
                c->network_size);
    return true;
}

/* How often a network will run over the training rows. An epoch costs as much as three runs. */
static double count_passes(const px_course *c)
{
    const px_mlp_settings *s = c->settings;
    const double population = (double)s->population, epochs = (double)s->epochs;
    const double exam = (double)c->perturbations, children = population * (double)s->generations;
    if (s->method == PX_BY_GRADIENT)
        return population * (3 * epochs + exam * fmax(1, s->validation * epochs));
    if (s->method == PX_BY_EVOLUTION)
        return children * exam;
    return 3 * epochs * (double)px_founder_count(s) + children * (3 + exam);
}

static bool describe_rows(const px_course *c, px_mlp_front *front, px_error *error)
{
    front->judged_rows = px_final_jury(c)->count;
    front->judged_apart = c->held.count > 0;
    if (c->settings->topology.classifies)
        return true;
    front->target_offsets = PX_NEW(&front->arena, double, c->loss_count);
    front->target_scales = PX_NEW(&front->arena, double, c->loss_count);
    if (!px_arena_check(&front->arena, error))
        return false;
    memcpy(front->target_offsets, c->targets.offsets, c->loss_count * sizeof(double));
    memcpy(front->target_scales, c->targets.divisors, c->loss_count * sizeof(double));
    return true;
}

static bool fit_once(px_mlp_front *front, const px_dataset *dataset, px_mlp_settings *settings,
                     px_compute *compute, px_error *error)
{
    PX_AUTO(px_course) course = {0};
    PX_AUTO(px_podium) podium = {.course = &course};
    px_journal journal;
    if (!px_course_plan(&course, dataset, settings, compute->monitor, error) ||
        !px_fill_in_defaults(settings, &course, compute, error))
        return false;
    const size_t pupils = settings->method == PX_BY_EVOLUTION ? 0 : settings->population;
    return check_size(&course, error) &&
           px_course_start(&course, pupils, count_passes(&course), compute, error) &&
           px_journal_open(&journal, &podium, front, error) &&
           (settings->method == PX_BY_GRADIENT ? px_train_by_gradient
                                               : px_train_by_evolution)(&podium, &journal, error) &&
           px_podium_award(&podium, front, error) && describe_rows(&course, front, error) &&
           px_find_blindness(&course, front->networks + front->favourite * course.network_size,
                             &front->is_blind, error);
}

bool px_front_is_rote(const px_mlp_front *front)
{
    bool faultless = front->criteria.columns > 1 && !front->judged_apart;
    for (size_t j = 0; faultless && j < front->criteria.columns; j++)
        faultless = px_row(&front->criteria, 0)[j] == 0;
    return faultless;
}

bool px_mlp_fit(px_mlp_front *front, const px_dataset *dataset, px_mlp_settings *settings,
                px_compute *compute, px_error *error)
{
    const bool chooses_decay = isnan(settings->decay) && settings->method != PX_BY_EVOLUTION;
    if (!fit_once(front, dataset, settings, compute, error))
        return false;
    if (!chooses_decay || !settings->topology.classifies || !px_front_is_rote(front))
        return true;
    bool stops = !px_progress(compute->monitor, 0, "training again");
    if (!px_cluster_any(dataset->data.cluster, &stops, error))
        return false;
    if (stops)
        return true;

    settings->decay = fmin(FIRMER_DECAY * settings->decay, FIRMEST_DECAY);
    px_tell(compute->monitor, PX_NOTE,
            "a network that knows the rows by heart shows no trade-off; training again with "
            "--decay %.2g",
            settings->decay);
    px_mlp_front_free(front);
    *front = (px_mlp_front){0};
    return fit_once(front, dataset, settings, compute, error);
}

void px_mlp_front_free(px_mlp_front *front)
{
    px_matrix_free(&front->criteria);
    px_matrix_free(&front->history);
    px_header_free(&front->history_columns);
    px_arena_free(&front->arena);
}
