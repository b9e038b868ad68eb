#include "learn/mlp/method/health.h"

enum { PROBES = 256 };
static const double HUGE_WEIGHT = 1e4;
static const double FAR_WORSE = 3, EXPLOSION = 10, HARDLY_BETTER = 0.9; /* ratios of losses */
static const float SLIGHT_CHANGE = 1e-3F; /* of an output: a logit, or a standardised target */

static double weight_in(const px_epoch *lesson, size_t example)
{
    return lesson->weights ? lesson->weights[example] : 1;
}

double px_lesson_loss(const px_course *course, const px_epoch *lesson)
{
    const float *losses = lesson->losses;
    if (!lesson->weights && !lesson->emphases)
        return px_total_loss(losses, lesson->examples.count) / (double)lesson->examples.count;
    double sum = 0, mass = 0;
    for (size_t i = 0; i < lesson->examples.count; i++) {
        double loss = 0;
        for (size_t t = 0; t < course->loss_count; t++)
            loss += (lesson->emphases ? 0.5 * lesson->emphases[t] : 1) * *losses++;
        sum += weight_in(lesson, i) * loss;
        mass += weight_in(lesson, i);
    }
    return sum / mass;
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

/* The loss of a network that ignores the features. `masses` are zeros, one for each output. */
static double blind_loss(const px_course *c, const px_epoch *lesson, double *masses)
{
    if (!c->material.labels)
        return 0.5 * (double)c->loss_count; /* the targets' variances, and their emphases, are 1 */
    double total = 0, entropy = 0;
    for (size_t i = 0; i < lesson->examples.count; i++) {
        masses[c->material.labels[lesson->examples.rows[i]]] += weight_in(lesson, i);
        total += weight_in(lesson, i);
    }
    for (size_t k = 0; k < px_output_count(&c->settings->topology); k++)
        if (masses[k] > 0)
            entropy -= masses[k] / total * log(masses[k] / total);
    return entropy;
}

static bool probe(const px_course *c, const float *network, const px_epoch *sample, double *loss,
                  px_error *error)
{
    uint32_t guesses[PROBES];
    const px_verdicts verdicts = {sample->losses, c->material.labels ? guesses : NULL};
    if (!px_mlp_judge(c->engine, network, 1, sample->examples, verdicts, error))
        return false;
    *loss = px_lesson_loss(c, sample);
    return true;
}

bool px_check_health(const px_course *course, const float *network, const px_epoch *lesson,
                     double peak, px_error *error)
{
    for (size_t i = 0; i < course->network_size; i++)
        if (!(fabsf(network[i]) < HUGE_WEIGHT))
            return px_fail_diverged(course, "the weights have grown huge", error);

    const px_topology *topology = &course->settings->topology;
    PX_AUTO(px_arena) scratch = {0};
    float *untrained = PX_NEW(&scratch, float, course->network_size);
    double *masses = PX_NEW(&scratch, double, px_output_count(topology));
    px_epoch sample = *lesson;
    sample.examples.count = px_min(lesson->examples.count, PROBES);
    sample.losses = PX_NEW(&scratch, float, PROBES * course->loss_count);
    if (!px_arena_check(&scratch, error))
        return false;
    px_course_draw(course, 0, untrained);
    double first, last;
    if (!probe(course, untrained, &sample, &first, error) ||
        !probe(course, network, &sample, &last, error))
        return false;

    const double blind = blind_loss(course, lesson, masses), start = fmax(first, blind);
    if (!(last <= FAR_WORSE * start))
        return px_fail_diverged(course, "the loss has ended far above where it began", error);
    if (peak > EXPLOSION * start &&
        fmin(last, px_lesson_loss(course, lesson)) > HARDLY_BETTER * blind)
        return px_fail_diverged(course, "the loss exploded, and nothing has been learned", error);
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
    for (size_t start = 0; *blind && start < jury->count; start += PROBES) {
        uint32_t perturbations[PROBES];
        const px_examples examples = {px_min(PROBES, jury->count - start), jury->rows.items + start,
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
    return true;
}
