/* Newton's method with backtracking, after Lin, Lin and Weng (2007), whose constants these are. */
#include "learn/svm/apply/probability.h"

#include <math.h>

enum { MOST_ITERATIONS = 100, MOST_HALVINGS = 33 };
static const double TOLERANCE = 1e-5, RIDGE = 1e-12, SUFFICIENT_FALL = 1e-4;

typedef struct {
    const double *decisions, *weights;
    size_t count;
    double mean_weight;
    double targets[2]; /* the probability aimed at for a row of the first class, and the second */
} sample;

/* The cross-entropy at a slope a and an intercept b, with its derivatives. */
typedef struct {
    double a, b, loss;
    double by_a, by_b, by_aa, by_ab, by_bb;
} trial;

static trial try_sigmoid(const sample *s, double a, double b)
{
    trial t = {.a = a, .b = b, .by_aa = RIDGE, .by_bb = RIDGE};
    for (size_t i = 0; i < s->count; i++) {
        if (s->weights[i] == 0)
            continue;
        const double weight = fabs(s->weights[i]) / s->mean_weight;
        const double target = s->targets[s->weights[i] < 0];
        const double x = s->decisions[i], z = a * x + b, tail = exp(-fabs(z));
        const double miss = weight * (target - (z >= 0 ? tail : 1) / (1 + tail));
        const double bend = weight * tail / ((1 + tail) * (1 + tail));
        t.loss += weight * ((z >= 0 ? target : target - 1) * z + log1p(tail));
        t.by_a += miss * x;
        t.by_b += miss;
        t.by_aa += bend * x * x;
        t.by_ab += bend * x;
        t.by_bb += bend;
    }
    return t;
}

static bool improve(const sample *s, trial *t)
{
    const double determinant = t->by_aa * t->by_bb - t->by_ab * t->by_ab;
    double da = (t->by_ab * t->by_b - t->by_bb * t->by_a) / determinant;
    double db = (t->by_ab * t->by_a - t->by_aa * t->by_b) / determinant;
    for (size_t halvings = 0; halvings <= MOST_HALVINGS; halvings++) {
        const trial next = try_sigmoid(s, t->a + da, t->b + db);
        if (next.loss < t->loss + SUFFICIENT_FALL * (t->by_a * da + t->by_b * db)) {
            *t = next;
            return true;
        }
        da /= 2;
        db /= 2;
    }
    return false;
}

void px_fit_sigmoid(px_machine *machine, const double *decisions, const double *weights,
                    size_t count)
{
    double firsts = 0, seconds = 0, total = 0;
    for (size_t i = 0; i < count; i++) {
        firsts += weights[i] > 0;
        seconds += weights[i] < 0;
        total += fabs(weights[i]);
    }
    const sample s = {.decisions = decisions,
                      .weights = weights,
                      .count = count,
                      .mean_weight = total / fmax(firsts + seconds, 1),
                      .targets = {(firsts + 1) / (firsts + 2), 1 / (seconds + 2)}};

    trial t = try_sigmoid(&s, 0, log((seconds + 1) / (firsts + 1)));
    for (size_t i = 0; i < MOST_ITERATIONS; i++)
        if (fmax(fabs(t.by_a), fabs(t.by_b)) < TOLERANCE || !improve(&s, &t))
            break;
    machine->slope = t.a;
    machine->intercept = t.b;
}
