/*
 * Wu, Lin and Weng's (2004) second method: the p that sums to 1 and minimises p'Qp, where Q
 * measures how far p is from each pair's odds. The iteration stops early, so to agree with LIBSVM
 * it has LIBSVM's start, order and limits.
 */
#include "learn/svm/apply/probability.h"

#include <math.h>
#include <string.h>

enum { FEWEST_SWEEPS = 100 };
static const double LEAST_CHANCE = 1e-7, TOLERANCE = 0.005;

static double chance_of_first(const px_machine *machine, double decision)
{
    const double chance = 1 / (1 + exp(machine->slope * decision + machine->intercept));
    return px_clamp(chance, LEAST_CHANCE, 1 - LEAST_CHANCE);
}

static void fill_form(const px_svm *svm, const double *decisions, double *q)
{
    const size_t k = svm->class_count;
    memset(q, 0, k * k * sizeof *q);
    for (size_t a = 0, m = 0; a < k; a++)
        for (size_t b = a + 1; b < k; b++, m++) {
            const double for_a = chance_of_first(&svm->machines[m], decisions[m]);
            const double for_b = 1 - for_a;
            q[a * k + a] += for_b * for_b;
            q[b * k + b] += for_a * for_a;
            q[a * k + b] = q[b * k + a] = -for_a * for_b;
        }
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* At the minimum every element of Qp equals p'Qp. Makes each do so in turn, unless all are near. */
static bool sweep(const double *q, size_t k, double *p, double *qp)
{
    for (size_t c = 0; c < k; c++)
        qp[c] = dot(q + c * k, p, k);
    double form = dot(p, qp, k);
    bool settled = true;
    for (size_t c = 0; c < k; c++)
        settled &= fabs(qp[c] - form) < TOLERANCE / (double)k;

    for (size_t c = 0; c < k && !settled; c++) {
        const double *row = q + c * k;
        const double rise = (form - qp[c]) / row[c], shrink = 1 / (1 + rise);
        form = (form + rise * (rise * row[c] + 2 * qp[c])) * shrink * shrink;
        p[c] += rise;
        for (size_t j = 0; j < k; j++) {
            qp[j] = (qp[j] + rise * row[j]) * shrink;
            p[j] *= shrink;
        }
    }
    return !settled;
}

void px_couple(const px_svm *svm, const double *decisions, double *scratch, double *probabilities)
{
    const size_t k = svm->class_count;
    if (k == 2) {
        probabilities[0] = chance_of_first(svm->machines, decisions[0]);
        probabilities[1] = 1 - probabilities[0];
        return;
    }
    fill_form(svm, decisions, scratch);
    for (size_t c = 0; c < k; c++)
        probabilities[c] = 1 / (double)k;
    for (size_t i = 0; i < px_max(FEWEST_SWEEPS, k); i++)
        if (!sweep(scratch, k, probabilities, scratch + k * k))
            break;
}
