/* Gets the outputs of cases from a user's program, as pessimax-simulator(7) describes it. */
#ifndef PX_MCOU_SIMULATOR_SIMULATOR_H
#define PX_MCOU_SIMULATOR_SIMULATOR_H

#include "base/matrix.h"
#include "base/monitor.h"
#include "base/option.h"
#include "cluster/cluster.h"

/* What the options --exec-... say. Zero stands for an option that was not given. */
typedef struct {
    const char *filter, *each; /* the command: one of the two */
    px_strings templates;
    const char *log_path;
    uint64_t batch, retries;
    double timeout;
    bool hides_launcher; /* commands are not to take themselves for ranks of this job */
} px_simulator_options;

/* The simulator borrows all of this. */
typedef struct {
    const px_simulator_options *options;        /* checked, and with a command */
    const char *const *inputs, *const *outputs; /* the names of the columns */
    size_t input_count, output_count;           /* there is an output */
    const px_monitor *monitor;
    px_cluster *cluster; /* or NULL */
} px_simulation;

typedef struct px_simulator px_simulator;

/* Fails if the options contradict each other, or some are given without a command. */
PX_MUST_USE bool px_simulator_check(const px_simulator_options *options, px_error *error);

/* Collective. All ranks but the first then only serve, until they are dismissed. */
px_simulator *px_simulator_new(const px_simulation *simulation, px_error *error);
PX_MUST_USE bool px_simulator_serve(px_simulator *simulator, px_error *error);

/*
 * Makes `outputs` a row for each case, which is NaN where the case failed. If the monitor asks to
 * stop, the shells are ended and this fails, after which px_simulator_stopped() is true.
 */
PX_MUST_USE bool px_simulate(px_simulator *simulator, const px_matrix *cases, px_matrix *outputs,
                             px_error *error);
bool px_simulator_stopped(const px_simulator *simulator);

/* A hash of the command and the templates. */
uint64_t px_simulator_fingerprint(const px_simulator *simulator);

/* Says how many cases failed and why, and how many came from the log. */
void px_simulator_report(const px_simulator *simulator);

void px_simulator_free(px_simulator *simulator);

#endif
