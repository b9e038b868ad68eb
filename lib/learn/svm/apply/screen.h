/*
 * Where only the winner is wanted, the kernel may be in floats. Their error has a bound, and a
 * decision that is within it of 0, and that could change the winner, is made again in double.
 */
#ifndef PX_LEARN_SVM_APPLY_SCREEN_H
#define PX_LEARN_SVM_APPLY_SCREEN_H

#include "learn/svm/apply/rule.h"

bool px_may_screen(const px_rule *rule);

/*
 * Fills in each machine's leeway from the quick vectors, and says whether all are narrow enough to
 * settle most rows. `errors` is scratch, a number for each vector.
 */
bool px_find_leeways(px_leeway *leeways, const px_svm *svm, const px_points *vectors,
                     double *errors);

/* Writes a tile's predictions from its quick sums. */
void px_screen_tile(const px_rule *rule, const px_tile_desk *desk, const px_tile *tile);

#endif
