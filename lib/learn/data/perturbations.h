/* Scenarios in which each feature reads x * gain + offset, in its own units. */
#ifndef PX_LEARN_DATA_PERTURBATIONS_H
#define PX_LEARN_DATA_PERTURBATIONS_H

#include "base/monitor.h"
#include "learn/data/encoding.h"

#define PX_SCENARIO_COLUMN "scenario"
enum { PX_MOST_PERTURBATIONS = 1000000 };

/* Held as the file has them, so that many scenarios of many features take little memory. */
typedef struct {
    size_t count, features;
    px_matrix values;  /* a row for each scenario */
    size_t *gain_of;   /* for each feature, its column among the values; or PX_NONE for 1 */
    size_t *offset_of; /* likewise; or PX_NONE for 0 */
    bool has_offsets;  /* some feature has such a column */
    px_names labels;   /* of the scenarios: the file's column `scenario`, or 1, 2, ... */
    px_arena arena;
} px_perturbations;

/* Fills in zeroed perturbations, at least one, for the encoding's features. Collective. */
PX_MUST_USE bool px_perturbations_load(px_perturbations *perturbations, const char *path,
                                       const px_encoding *encoding, px_cluster *cluster,
                                       const px_monitor *monitor, px_error *error);

static inline double px_gain(const px_perturbations *set, size_t scenario, size_t feature)
{
    const size_t column = set->gain_of[feature];
    return column == PX_NONE ? 1 : px_row(&set->values, scenario)[column];
}

static inline double px_offset(const px_perturbations *set, size_t scenario, size_t feature)
{
    const size_t column = set->offset_of[feature];
    return column == PX_NONE ? 0 : px_row(&set->values, scenario)[column];
}

void px_perturbations_free(px_perturbations *perturbations);

#endif
