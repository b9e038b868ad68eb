/*
 * Most defaults follow from the numbers of rows and units. Two depend on how noisy the rows are,
 * which only a trial can tell: an ordinary network, with some of the rows held out.
 */
#include "learn/mlp/method/defaults.h"

enum { LEAST_EPOCHS = 10, MOST_EPOCHS = 300, LEAST_BATCHES = 16 };
enum { SMALLEST_BATCH = 16, LARGEST_BATCH = 128 };
enum { LEAST_TRIAL_ROWS = 25, MOST_NOISY_ROWS = 10000, MOST_TRIAL_PERTURBATIONS = 10 };

static const double GREATEST_RATE = 0.01;
static const double GREATEST_LINEAR_RATE = 0.1; /* its few weights have far to go */
static const double EPOCHS_OF_ONE_ROW = 1200;
static const double GREATEST_DECAY = 0.01;
static const double DECAY_BY_ROWS = 2;
static const double TRIAL_SHARE = 0.2;
static const double TRIAL_DECAY = 1e-4; /* so light that what it hides does not pass for noise */

/* Under a Gaussian prior on the weights, the decay is this times the noise's variance per row. */
static const double PRIOR_PRECISION = 30;
static const double GREATEST_NOISY_DECAY = 0.05;

/* Where a trial did best on its held-out rows. */
typedef struct {
    size_t epoch;
    double loss;
} omen;

static size_t choose(size_t given, double otherwise)
{
    return given > 0 ? given : (size_t)round(otherwise);
}

/* Adam moves every weight alike, so a unit's sum moves with the number of its inputs. */
static double usual_rate(const px_topology *topology)
{
    size_t widest = 0;
    for (size_t layer = 0; layer < topology->layer_count; layer++)
        widest = px_max(widest, topology->widths[layer]);
    return fmin(topology->layer_count > 1 ? GREATEST_RATE : GREATEST_LINEAR_RATE,
                1 / (double)widest);
}

static size_t usual_epochs(double rows)
{
    return (size_t)round(px_clamp(EPOCHS_OF_ONE_ROW / cbrt(rows), LEAST_EPOCHS, MOST_EPOCHS));
}

/* The ranks divide it, since a larger batch would mean fewer steps, and a worse network. */
static double usual_batch(double rows, size_t ranks)
{
    return fmax(1, px_clamp(rows / LEAST_BATCHES, SMALLEST_BATCH, LARGEST_BATCH) / (double)ranks);
}

static void follow_rules(px_mlp_settings *s, double rows, size_t ranks)
{
    const bool evolves = s->method == PX_BY_EVOLUTION, mixes = s->method == PX_BY_HYBRID;
    s->batch = choose(s->batch, usual_batch(rows, ranks));
    s->epochs = choose(s->epochs, (double)usual_epochs(rows));
    s->rate = s->rate > 0 ? s->rate : usual_rate(&s->topology);
    s->decay = isnan(s->decay) ? fmin(DECAY_BY_ROWS / rows, GREATEST_DECAY) : s->decay;
    s->population = choose(s->population, evolves ? 100 : mixes ? 32 : s->aim_count > 1 ? 16 : 1);
    s->generations = choose(s->generations, evolves ? 100 : mixes ? 10 : 0);
}

static bool check_population(const px_course *c, px_error *error)
{
    const size_t population = c->settings->population;
    return population <= PX_MOST_WEIGHTS / c->network_size ||
           px_fail_usage(error,
                         "%zu networks of %zu weights are more than %d weights; give a smaller "
                         "--population or --hidden",
                         population, c->network_size, PX_MOST_WEIGHTS);
}

/* Every setting of the trial is given, so it needs no trial of its own. */
static bool hold_trial(const px_course *c, px_compute *compute, omen *best, px_error *error)
{
    px_mlp_settings trial = *c->settings;
    trial.aims = &(px_aim){PX_AIM_MEAN_LOSS, PX_NONE};
    trial.aim_count = trial.population = 1;
    trial.method = PX_BY_GRADIENT;
    trial.epochs = px_min(trial.epochs, usual_epochs((double)c->trained.count));
    trial.validation = TRIAL_SHARE;
    trial.decay = trial.topology.classifies ? trial.decay : TRIAL_DECAY;
    trial.groups = NULL;
    px_perturbations few;
    if (trial.perturbations) {
        few = *trial.perturbations;
        few.count = px_min(few.count, MOST_TRIAL_PERTURBATIONS);
        trial.perturbations = &few;
    }
    PX_AUTO(px_mlp_front) front = {0};
    px_tell(c->monitor, PX_DETAIL, "a trial, to see how noisy the rows are");
    if (!px_mlp_fit(&front, c->dataset, &trial, compute, error))
        return false;
    const px_matrix *history = &front.history;
    *best = (omen){history->rows, *front.criteria.values};
    while (best->epoch > 1 && px_row(history, best->epoch - 1)[history->columns - 1] != best->loss)
        best->epoch--;
    return true;
}

bool px_fill_in_defaults(px_mlp_settings *settings, const px_course *course, px_compute *compute,
                         px_error *error)
{
    const size_t rows = course->trained.count;
    const bool classifies = settings->topology.classifies;
    const bool tries = settings->method != PX_BY_EVOLUTION && rows >= LEAST_TRIAL_ROWS;
    /* Networks that know their rows by heart show no trade-off on them. */
    const bool finds_epochs =
        tries && classifies && settings->aim_count > 1 && settings->epochs == 0;
    const bool finds_decay =
        tries && !classifies && rows <= MOST_NOISY_ROWS && isnan(settings->decay);
    follow_rules(settings, (double)rows, px_rank_count(course->cluster));
    if (!check_population(course, error))
        return false;
    if (!finds_epochs && !finds_decay)
        return true;

    omen best;
    if (!hold_trial(course, compute, &best, error))
        return false;
    if (finds_epochs)
        settings->epochs = best.epoch;
    if (finds_decay) {
        const double variance = 2 * best.loss / (double)course->loss_count;
        settings->decay = fmin(PRIOR_PRECISION * variance / (double)rows, GREATEST_NOISY_DECAY);
    }
    return true;
}
