#include "learn/mlp/method/adversary.h"

#include "cluster/collective.h"

static const double STEP = 0.5; /* of a grudge, for twice the usual harm */
static const double LONGEST_STEP = 1;
static const double DOUBT = 8;        /* so many examples are half believed */
static const double CURIOSITY = 0.02; /* the attention that is spread evenly */

void px_attend(const px_course *course, size_t aim, const float *grudges, float *attention)
{
    const double *masses = px_row(&course->trained.masses, aim);
    const size_t width = course->perturbations, count = course->groups * width;
    double most = -INFINITY, total = 0, present = 0;
    for (size_t s = 0; s < count; s++)
        if (masses[s / width] > 0)
            most = fmax(most, grudges[s]);
    for (size_t s = 0; s < count; s++) {
        attention[s] = masses[s / width] > 0 ? (float)exp(grudges[s] - most) : 0;
        total += attention[s];
        present += masses[s / width] > 0;
    }
    for (size_t g = 0; g < course->groups; g++) {
        double sum = 0;
        for (size_t s = g * width; masses[g] > 0 && s < (g + 1) * width; s++) {
            sum += (1 - CURIOSITY) * attention[s] / total + CURIOSITY / present;
            attention[s] = (float)sum;
        }
    }
}

size_t px_draw_perturbation(const float *attention, size_t count, double chance)
{
    const double mark = chance * attention[count - 1];
    size_t first = 0;
    for (; count > 1; count -= count / 2)
        first += attention[first + count / 2 - 1] <= mark ? count / 2 : 0;
    return first;
}

/* A smooth step from 0 to 1 where the true class loses its majority. */
static double likely_mistake(float loss)
{
    const double right = expf(-loss), wrong = 1 - right;
    return wrong * wrong / (wrong * wrong + right * right);
}

bool px_review(const px_course *course, size_t aim, const px_epoch *lesson, px_finding *findings,
               px_error *error)
{
    const px_aim goal = course->settings->aims[aim];
    const px_examples *examples = &lesson->examples;
    const size_t count = course->groups * course->perturbations;
    memset(findings, 0, count * sizeof *findings);
    for (size_t i = 0; i < examples->count; i++) {
        const uint32_t row = examples->rows[i];
        if (!px_aim_concerns(goal, course->material.labels, row))
            continue;
        const float *losses = lesson->losses + i * course->loss_count;
        px_finding *f = &findings[px_group_of(course, row) * course->perturbations +
                                  (examples->perturbations ? examples->perturbations[i] : 0)];
        f->harm +=
            px_weight_of(course, row) *
            (px_aim_counts(goal) ? likely_mistake(*losses) : px_blend_losses(course, aim, losses));
        f->mass += px_weight_of(course, row);
        f->examples++;
    }
    return px_cluster_add(course->cluster, (double *)findings,
                          count * (sizeof *findings / sizeof(double)), error);
}

double px_worst_harm(const px_course *course, const px_finding *findings)
{
    const size_t count = course->groups * course->perturbations;
    double worst = 0;
    for (const px_finding *f = findings; f < findings + count; f++)
        if (f->examples > 0)
            worst = fmax(worst, f->harm / f->mass);
    return worst;
}

static double credence(const px_finding *f)
{
    return f->examples / (f->examples + DOUBT);
}

/* The harm that the adversary is getting now. */
static double usual_harm(const px_finding *findings, const float *grudges, size_t count)
{
    double harm = 0, total = 0;
    for (size_t s = 0; s < count; s++) {
        if (findings[s].examples > 0) {
            const double weight = exp((double)grudges[s]) * credence(&findings[s]);
            harm += weight * findings[s].harm / findings[s].mass;
            total += weight;
        }
    }
    return harm / total;
}

/* The greatest becomes 0, and none sinks so far below that it could not soon come back. */
static void bound_grudges(float *grudges, size_t count)
{
    const float least = (float)log(CURIOSITY / (double)count);
    float most = -INFINITY;
    for (size_t s = 0; s < count; s++)
        most = fmaxf(most, grudges[s]);
    for (size_t s = 0; s < count; s++)
        grudges[s] = fmaxf(grudges[s] - most, least);
}

void px_resent(const px_course *course, const px_finding *findings, size_t lessons, float *grudges)
{
    const size_t count = course->groups * course->perturbations;
    const double usual = usual_harm(findings, grudges, count);
    const double memory =
        (double)lessons / ((double)lessons + 1); /* a lesson counts as its number */
    for (size_t s = 0; s < count && usual > 0; s++) {
        const px_finding *f = &findings[s];
        const double excess = f->examples > 0 ? f->harm / f->mass / usual - 1 : 0;
        grudges[s] = (float)(memory * grudges[s] + fmin(STEP * credence(f) * excess, LONGEST_STEP));
    }
    bound_grudges(grudges, count);
}
