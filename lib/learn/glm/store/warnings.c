/* What a user should know of a fit before trusting its coefficients. */
#include "learn/glm/store/store.h"

#include <inttypes.h>
#include <stdio.h>

static void put_feature(px_text *text, const px_encoding *encoding, size_t feature)
{
    if (encoding->input_names.count == 0) {
        px_text_format(text, "\"%s\"", px_numbered_feature(encoding, feature).text);
        return;
    }
    size_t category;
    const size_t input = px_input_of(encoding, feature, &category);
    const px_names *categories = &encoding->inputs[input].categories;
    px_text_format(text, "\"%s", px_excerpt_of(px_names_get(&encoding->input_names, input)).text);
    if (categories->count > 0)
        px_text_format(text, "=%s", px_excerpt_of(px_names_get(categories, category)).text);
    px_text_put(text, "\"");
}

static void warn_collinear(const px_glm_report *report, const px_encoding *encoding,
                           const char *setting, const px_monitor *monitor)
{
    const size_t count = report->dependent_count, named = px_min(count, PX_MOST_NAMED_DEPENDENTS);
    PX_AUTO(px_text) names = {0};
    for (size_t i = 0; i < named; i++) {
        px_text_put(&names, i == 0 ? "" : i + 1 < count ? ", " : " and ");
        put_feature(&names, encoding, report->dependents[i]);
    }
    if (count > named)
        px_text_format(&names, " and %zu more", count - named);
    px_tell(monitor, PX_NOTE,
            "warning: %scolumn%s %.*s %s constant or collinear with earlier ones, so these are the "
            "smallest of many coefficients that fit as well; give --ignore or --lambda",
            setting, px_plural(count), (int)names.length, px_text_span(&names).bytes,
            count == 1 ? "is" : "are");
}

void px_glm_warn(const px_glm_body *body, const px_encoding *encoding, bool is_one_of_several,
                 const px_monitor *monitor)
{
    const px_glm_report *report = &body->report;
    char setting[64] = "";
    if (is_one_of_several)
        snprintf(setting, sizeof setting, "with lambda %g and alpha %g: ", body->settings.lambda,
                 body->settings.alpha);
    if (report->dependent_count > 0)
        warn_collinear(report, encoding, setting, monitor);
    else if (body->settings.lambda == 0 && encoding->feature_count >= body->rows)
        px_tell(monitor, PX_NOTE,
                "warning: %swith no more rows than features the columns are collinear, and other "
                "coefficients fit as well; give --lambda",
                setting);

    if (report->ending == PX_GLM_SEPARABLE)
        px_tell(monitor, PX_NOTE,
                "warning: %sthe fit did not converge: some or all rows are separable, so without a "
                "penalty the coefficients grow for ever; give --lambda above 0",
                setting);
    else if (report->ending != PX_GLM_CONVERGED)
        px_tell(monitor, PX_NOTE,
                "warning: %sthe fit did not converge%s %" PRIu64
                " iteration%s; raise %s--tolerance "
                "or --lambda",
                setting, report->ending == PX_GLM_STALLED ? ": rounding stopped it after" : " in",
                report->iterations, px_plural(report->iterations),
                report->ending == PX_GLM_STALLED ? "" : "--iterations, ");
}
