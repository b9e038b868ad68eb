/* How far some points fall short of the true front. Less is better in every criterion. */
#ifndef PX_MCOU_QUALITY_DISTANCE_H
#define PX_MCOU_QUALITY_DISTANCE_H

#include "base/matrix.h"

/* Both look, for each true point, at the point that is least worse than it. */
typedef struct {
    double igd_plus; /* the mean length of what is worse */
    double epsilon;  /* the largest gap in any one criterion; negative if all are beaten */
} px_shortfall;

/* There must be a true point, and all must be finite. With no points, both are infinite. */
PX_MUST_USE bool px_measure_shortfall(const px_matrix *points, const px_matrix *truth,
                                      px_shortfall *shortfall, px_error *error);

#endif
