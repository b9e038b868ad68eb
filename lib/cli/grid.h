/* A trainer's command line, and the options that --grid varies in it. */
#ifndef PX_CLI_GRID_H
#define PX_CLI_GRID_H

#include "cli/request.h"
#include "learn/cv/study.h"

enum { PX_MOST_SETTINGS = 10000 };

typedef struct {
    const char *name;   /* as it was typed, which is its column's */
    const char *option; /* the long name */
    bool is_flag;
    px_names values;
    size_t stride; /* the settings from one value to the next */
} px_grid_axis;

typedef struct {
    const px_learner *learner;
    px_grid_axis *axes;
    size_t axis_count;
    px_setting *settings; /* every combination; the last axis changes fastest */
    px_request *requests; /* behind them */
    size_t count;
    px_data_choice reading; /* which suits them all */
    bool quiet;             /* the trainer has been told to be */
    px_arena arena;
} px_grid;

/* Fills in a zeroed one. `command` is a trainer and its options, and must outlive it. */
PX_MUST_USE bool px_grid_open(px_grid *grid, char **command, const px_strings *axes, uint64_t seed,
                              px_error *error);

/* The number of a setting's value. */
static inline size_t px_grid_value(const px_grid_axis *axis, size_t setting)
{
    return setting / axis->stride % axis->values.count;
}

void px_grid_free(px_grid *grid);

#endif
