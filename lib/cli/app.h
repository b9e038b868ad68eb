/* What all tools share: their common options, their input and output, and how they end. */
#ifndef PX_CLI_APP_H
#define PX_CLI_APP_H

#include "cli/console.h"
#include "cli/options.h"
#include "compute/compute.h"
#include "formula/filter.h"
#include "formula/problem.h"
#include "mcou/criteria.h"
#include "mcou/judge/conditions.h"
#include "table/reader.h"
#include "table/writer.h"

/* The sets of common options that a tool may take. */
enum {
    PX_TAKES_PROBLEM = 1 << 0,   /* -p, -e, -D */
    PX_TAKES_SCENARIOS = 1 << 1, /* -z, measures, proofs and simulators */
    PX_TAKES_CRITERIA = 1 << 2,  /* --min, --max */
    PX_TAKES_WHERE = 1 << 3,
    PX_TAKES_DIALECT = 1 << 4, /* --delimiter and the like */
    PX_TAKES_SOURCE = 1 << 5,
    PX_TAKES_EXCEL = 1 << 6,
    PX_TAKES_DEVICE = 1 << 7,
    PX_TAKES_SEED = 1 << 8,
    PX_TAKES_MPI = 1 << 9
};

enum { PX_MOST_OUTPUTS = 6 };

typedef struct {
    px_strings operands;
    px_error error;
    px_console console;
    px_compute compute;

    /* The common options. */
    uint64_t seed, threads, proof_budget;
    double tolerance;
    px_simulator_options simulator;
    px_problem_source problem;
    const char *scenario_path, *weight, *where, *output_path, *stats_path;
    const char *device, *delimiter, *decimal_mark, *complete;
    bool nominal, witness, spreads, help, version;
    px_criteria_choice criteria;
    px_reader_options reading;

    bool shares_host; /* with other ranks */
    px_reader *reader;
    px_filter *filter;
    bool has_kept_rows;                 /* which the filter has let through */
    px_writer writer;                   /* leads to the first output */
    px_output outputs[PX_MOST_OUTPUTS]; /* the first is -o, or standard output */
    size_t output_count;
    bool writes_standard_output;
    bool is_partial;        /* the tool fails, but its files are worth keeping as FILE.partial */
    bool has_saved_partial; /* the first output's FILE.partial, which goes once FILE is there */
    size_t rows;            /* for --stats: those read, or as the tool sets it */
} px_app;

typedef struct {
    const char *name;
    const char *operands; /* as --help shows them after the options */
    const char *summary, *example;
    unsigned takes;
    bool has_one_working_rank;               /* the first, which may then use the others' cores */
    const px_option *options, *data_options; /* the second are a trainer's */
    const px_option *network_options;        /* those of cli/planning.h */
    /* If it is set and says so, the first output leads nowhere, and standard output stays free. */
    bool (*skips_first_output)(const px_app *app, const void *settings);
    /*
     * The outputs are open. If this succeeds on every rank they are published, and otherwise not.
     * Those of all ranks but the first lead nowhere.
     */
    bool (*run)(px_app *app, const void *settings, px_error *error);
    const void *settings;
} px_tool;

/* All of main(): returns the exit status, or dies by the signal that stopped a search. */
int px_tool_main(const px_tool *tool, int argc, char **argv);

/* Whether a path, which may be NULL, is "-"; and whether the operands' table comes from there. */
static inline bool px_is_standard_stream(const char *path)
{
    return path && strcmp(path, "-") == 0;
}
bool px_app_reads_standard_input(const px_app *app);

/* Opens the operands as one table, whole on every rank, and returns its header. Collective. */
const px_header *px_app_open_input(px_app *app, px_error *error);

/* The same for a table of which each rank will read a share: see px_reader_start_share(). */
const px_header *px_app_open_shared_input(px_app *app, px_error *error);

/* The same on this rank alone, which must be the first. */
const px_header *px_app_open_own_input(px_app *app, px_error *error);

/* The next rows that meet --where; none at the end. */
PX_MUST_USE bool px_app_read(px_app *app, px_rows *rows, px_error *error);

/* Takes the progress line away if rows would be written over it. */
void px_app_clear_for_rows(px_app *app);

/* That, and px_writer_write() for the tool's own writer. */
PX_MUST_USE bool px_app_write(px_app *app, const px_rows *rows, const px_matrix *numbers,
                              px_error *error);

/* A further output, which shares the fate of the first. Without a path it is NULL. */
PX_MUST_USE bool px_app_open_output(px_app *app, const char *path, px_output **output,
                                    px_error *error);

/* A file that the tool writes by itself may be neither "-" nor an output. The path may be NULL. */
PX_MUST_USE bool px_app_check_kept_file(const px_app *app, const char *option, const char *path,
                                        px_error *error);

/* Loads -p and -e. The problem must have a variable. */
PX_MUST_USE bool px_app_load_problem(px_app *app, px_problem *problem, px_error *error);

/*
 * Fills in zeroed conditions from -z, --nominal, --certify and --exec. They borrow from the app.
 * --delimiter and its like describe the scenarios only if the tool reads no other table.
 */
PX_MUST_USE bool px_app_load_conditions(px_app *app, const px_problem *problem,
                                        bool has_other_input, px_conditions *conditions,
                                        px_error *error);
bool px_app_simulates(const px_app *app);

#endif
