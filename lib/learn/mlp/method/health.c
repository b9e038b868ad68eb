#include "learn/mlp/method/health.h"

#include "cluster/collective.h"

enum { PROBES = 256 };
static const double HUGE_WEIGHT = 1e4;
static const double FAR_WORSE = 3, EXPLOSION = 10, HARDLY_BETTER = 0.9; /* ratios of losses */
static const float SLIGHT_CHANGE = 1e-3F; /* of an output: a logit, or a standardised target */

static double weight_in(const px_epoch *lesson, size_t example)
{
    return lesson->weights ? lesson->weights[example] : 1;
}

enum { SUM, MASS, TOTALS };

static void add_up_losses(const px_course *course, const px_epoch *lesson, double *totals)
{
    const float *losses = lesson->losses;
    if (!lesson->weights && !lesson->emphases) {
        totals[SUM] = px_total_loss(losses, lesson->examples.count);
        totals[MASS] = (double)lesson->examples.count;
        return;
    }
    for (size_t i = 0; i < lesson->examples.count; i++) {
        double loss = 0;
        for (size_t t = 0; t < course->loss_count; t++)
            loss += (lesson->emphases ? 0.5 * lesson->emphases[t] : 1) * *losses++;
        totals[SUM] += weight_in(lesson, i) * loss;
        totals[MASS] += weight_in(lesson, i);
    }
}

bool px_lesson_loss(const px_course *course, const px_epoch *lesson, double *loss, px_error *error)
{
    double totals[TOTALS] = {0};
    add_up_losses(course, lesson, totals);
    if (!px_cluster_add(course->cluster, totals, TOTALS, error))
        return false;
    *loss = totals[SUM] / totals[MASS];
    return true;
}

bool px_fail_diverged(const px_course *course, const char *symptom, px_error *error)
{
    const bool unscaled = course->material.scaling->method == PX_SCALE_NONE;
    return px_fail(error, "training diverged: %s; give a --rate below %g%s%s%s", symptom,
                   course->settings->rate,
                   course->settings->decay > 1 ? ", or a smaller --decay" : "",
                   unscaled ? ", or --scale standard" : "",
                   course->settings->perturbations ? ", or milder perturbations" : "");
}

/* The loss of a network that ignores the features. */
static bool find_blind_loss(const px_course *c, const px_epoch *lesson, double *loss,
                            px_error *error)
{
    if (!c->material.labels) {
        *loss = 0.5 * (double)c->loss_count; /* the targets' variances, and their emphases, are 1 */
        return true;
    }
    const size_t classes = px_output_count(&c->settings->topology);
    PX_AUTO(px_arena) scratch = {0};
    double *masses = PX_NEW(&scratch, double, classes + 1); /* and then their total */
    if (!px_arena_check(&scratch, error))
        return false;
    for (size_t i = 0; i < lesson->examples.count; i++) {
        masses[c->material.labels[lesson->examples.rows[i]]] += weight_in(lesson, i);
        masses[classes] += weight_in(lesson, i);
    }
    if (!px_cluster_add(c->cluster, masses, classes + 1, error))
        return false;
    *loss = 0;
    for (size_t k = 0; k < classes; k++)
        if (masses[k] > 0)
            *loss -= masses[k] / masses[classes] * log(masses[k] / masses[classes]);
    return true;
}

static bool probe(const px_course *c, const float *network, const px_epoch *sample, double *loss,
                  px_error *error)
{
    uint32_t guesses[PROBES];
    const px_mlp_verdicts verdicts = {sample->losses, c->material.labels ? guesses : NULL};
    return px_mlp_judge(c->engine, network, 1, sample->examples, verdicts, error) &&
           px_lesson_loss(c, sample, loss, error);
}

bool px_check_health(const px_course *course, const float *network, const px_epoch *lesson,
                     double peak, px_error *error)
{
    for (size_t i = 0; i < course->network_size; i++)
        if (!(fabsf(network[i]) < HUGE_WEIGHT))
            return px_fail_diverged(course, "the weights have grown huge", error);

    PX_AUTO(px_arena) scratch = {0};
    float *untrained = PX_NEW(&scratch, float, course->network_size);
    px_epoch sample = *lesson;
    sample.examples.count = px_min(lesson->examples.count, PROBES);
    sample.losses = PX_NEW(&scratch, float, PROBES * course->loss_count);
    if (!px_arena_check(&scratch, error))
        return false;
    px_course_draw(course, 0, untrained);
    double first, last, as_met, blind;
    if (!probe(course, untrained, &sample, &first, error) ||
        !probe(course, network, &sample, &last, error) ||
        !px_lesson_loss(course, lesson, &as_met, error) ||
        !find_blind_loss(course, lesson, &blind, error))
        return false;

    const double start = fmax(first, blind);
    if (!(last <= FAR_WORSE * start))
        return px_fail_diverged(course, "the loss has ended far above where it began", error);
    if (peak > EXPLOSION * start && fmin(last, as_met) > HARDLY_BETTER * blind)
        return px_fail_diverged(course, "the loss exploded, and nothing has been learned", error);
    return true;
}

/* Each rank may have a class of its own. `answer` is for its first row, or NULL if it has none. */
static bool compare_answers(const px_course *c, const float *answer, bool *blind, px_error *error)
{
    const size_t width = px_output_count(&c->settings->topology);
    bool sees = !*blind;
    PX_AUTO(px_arena) scratch = {0};
    double *lows = PX_NEW(&scratch, double, width), *highs = PX_NEW(&scratch, double, width);
    if (!px_arena_check(&scratch, error) || !px_cluster_any(c->cluster, &sees, error))
        return false;
    *blind = !sees;
    if (sees)
        return true;
    for (size_t i = 0; i < width; i++) {
        lows[i] = answer ? answer[i] : INFINITY;
        highs[i] = answer ? answer[i] : -INFINITY;
    }
    if (!px_cluster_least(c->cluster, lows, width, error) ||
        !px_cluster_greatest(c->cluster, highs, width, error))
        return false;
    for (size_t i = 0; i < width; i++)
        *blind &= highs[i] - lows[i] < SLIGHT_CHANGE;
    return true;
}

bool px_find_blindness(const px_course *course, const float *network, bool *blind, px_error *error)
{
    const px_jury *jury = &course->trained;
    const size_t width = px_output_count(&course->settings->topology);
    PX_AUTO(px_arena) scratch = {0};
    float *outputs = PX_NEW(&scratch, float, PROBES *width),
          *first = PX_NEW(&scratch, float, width);
    if (!px_arena_check(&scratch, error))
        return false;
    *blind = true;
    for (size_t start = 0; *blind && start < jury->own; start += PROBES) {
        uint32_t perturbations[PROBES];
        const px_examples examples = {px_min(PROBES, jury->own - start), jury->rows.items + start,
                                      course->settings->perturbations ? perturbations : NULL};
        for (size_t i = 0; i < examples.count; i++)
            perturbations[i] = (uint32_t)((start + i) % course->perturbations);
        if (!px_mlp_run(course->engine, network, examples, outputs, error))
            return false;
        if (start == 0)
            memcpy(first, outputs, width * sizeof *first);
        for (size_t i = 0; i < examples.count * width; i++)
            *blind &= fabsf(outputs[i] - first[i % width]) < SLIGHT_CHANGE;
    }
    return compare_answers(course, jury->own > 0 ? first : NULL, blind, error);
}
