/* How large the numbers are that a network is to learn from, once perturbed and scaled. */
#include "learn/mlp/store/store.h"

/* Beyond these, the first steps are so wild that little is learned. */
static const double LARGE_UNSCALED = 1e3;
static const double LARGE_PERTURBED = 100; /* times the data's own reach */

typedef struct {
    double value;
    size_t feature, scenario;
} extreme;

typedef struct {
    const px_encoding *encoding;
    double *lows, *highs; /* of each feature, in its own units */
} survey;

/* Under one scenario of the set, or without a set as it was read. */
static void widen(extreme *farthest, const survey *s, const px_perturbations *set, size_t scenario)
{
    const px_scaling *scaling = &s->encoding->scaling;
    for (size_t j = 0; j < s->encoding->feature_count; j++) {
        const double ends[] = {s->lows[j], s->highs[j]};
        for (size_t end = 0; end < PX_LENGTH(ends); end++) {
            double value = ends[end];
            if (set)
                value = value * px_gain(set, scenario, j) + px_offset(set, scenario, j);
            if (scaling->offsets)
                value = (value - scaling->offsets[j]) / scaling->divisors[j];
            if (fabs(value) > fabs(farthest->value))
                *farthest = (extreme){value, j, scenario};
        }
    }
}

static px_excerpt name_feature(const px_encoding *encoding, size_t feature)
{
    if (encoding->input_names.count == 0)
        return px_excerpt_of(px_span_of(px_numbered_feature(encoding, feature).text));
    size_t category;
    return px_excerpt_of(
        px_names_get(&encoding->input_names, px_input_of(encoding, feature, &category)));
}

static bool judge_data(const survey *s, extreme farthest, const px_monitor *monitor,
                       px_error *error)
{
    if (s->encoding->scaling.method != PX_SCALE_NONE || fabs(farthest.value) <= LARGE_UNSCALED)
        return true;
    const px_excerpt name = name_feature(s->encoding, farthest.feature);
    if (fabs(farthest.value) > PX_FARTHEST_INPUT)
        return px_fail(error, "\"%s\" reaches %g, and the limit is %g; give --scale standard",
                       name.text, farthest.value, PX_FARTHEST_INPUT);
    px_tell(monitor, PX_NOTE,
            "warning: \"%s\" reaches %g, and a perceptron learns badly from large numbers; give "
            "--scale standard",
            name.text, farthest.value);
    return true;
}

static bool judge_perturbations(const survey *s, const px_perturbations *set, double reach,
                                const px_monitor *monitor, px_error *error)
{
    extreme farthest = {0};
    for (size_t scenario = 0; scenario < set->count; scenario++)
        widen(&farthest, s, set, scenario);
    const double size = fabs(farthest.value);
    if (size <= fmin(LARGE_PERTURBED * fmax(1, reach), PX_FARTHEST_INPUT))
        return true;
    px_error complaint;
    px_error_set(&complaint, PX_FAILED,
                 "--perturb: scenario \"%s\" takes \"%s\" to %g%s, far from all the data; gains "
                 "and offsets are in each feature's own units",
                 px_excerpt_of(px_names_get(&set->labels, farthest.scenario)).text,
                 name_feature(s->encoding, farthest.feature).text, farthest.value,
                 s->encoding->scaling.offsets ? " when scaled" : "");
    if (size > PX_FARTHEST_INPUT)
        return px_fail(error, "%s", complaint.message);
    px_tell(monitor, PX_NOTE, "warning: %s", complaint.message);
    return true;
}

bool px_mlp_check_reach(const px_dataset *dataset, const px_perturbations *set,
                        const px_monitor *monitor, px_error *error)
{
    const px_encoding *encoding = &dataset->encoding;
    if (!set && encoding->scaling.method != PX_SCALE_NONE)
        return true;
    PX_AUTO(px_arena) scratch = {0};
    const survey s = {encoding, PX_NEW(&scratch, double, encoding->feature_count),
                      PX_NEW(&scratch, double, encoding->feature_count)};
    if (!px_arena_check(&scratch, error) ||
        !px_find_extremes(&dataset->data, s.lows, s.highs, error))
        return false;
    extreme farthest = {0};
    widen(&farthest, &s, NULL, 0);
    return judge_data(&s, farthest, monitor, error) &&
           (!set || judge_perturbations(&s, set, fabs(farthest.value), monitor, error));
}
