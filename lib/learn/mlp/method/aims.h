/* What each criterion looks at. */
#ifndef PX_LEARN_MLP_METHOD_AIMS_H
#define PX_LEARN_MLP_METHOD_AIMS_H

#include "learn/mlp/method/fit.h"

/* By px_aim_kind. */
extern const char *const px_aim_words[];

static inline bool px_aim_is_mean(px_aim aim)
{
    return aim.kind == PX_AIM_MEAN_LOSS || aim.kind == PX_AIM_MEAN_ERROR;
}

/* Whether it counts wrong guesses, rather than adding up losses. */
static inline bool px_aim_counts(px_aim aim)
{
    return aim.kind == PX_AIM_ERROR || aim.kind == PX_AIM_MEAN_ERROR || aim.kind == PX_AIM_MISS ||
           aim.kind == PX_AIM_FALSE_ALARM;
}

/* Whether the row is among those over which it is a mean. */
static inline bool px_aim_concerns(px_aim aim, const uint32_t *labels, size_t row)
{
    return aim.kind == PX_AIM_MISS          ? labels[row] == aim.subject
           : aim.kind == PX_AIM_FALSE_ALARM ? labels[row] != aim.subject
                                            : aim.kind != PX_AIM_WEIGHTS;
}

/*
 * Whether the ends of the front need other hidden units, and not just another balance of the rows:
 * they differ in size, or serve different targets.
 */
bool px_aims_lie_far_apart(const px_mlp_settings *settings);

/* Appends the criterion's column: min:error, min:miss_spam. */
void px_name_aim(px_text *text, px_aim aim, const px_encoding *encoding);

/* The same without its direction. */
void px_name_bare_aim(px_text *text, px_aim aim, const px_encoding *encoding);

#endif
