/* What the subcommands share: messages, exit statuses, JSON and progress. */
#ifndef TOOLS_COMMAND_H
#define TOOLS_COMMAND_H

#include <jansson.h>
#include <limits.h>
#include <tufa/tufa.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

enum {
    EXIT_ANSWERED = 0,
    EXIT_RUN_FAILED = 1, /* diverged, out of memory, or an output was not written */
    EXIT_BAD_INPUT = 2,
};

/* Each takes the arguments from its own name on, and returns an exit status. */
int command_bench(int argc, char **argv);
int command_info(int argc, char **argv);
int command_particles(int argc, char **argv);
int command_permeability(int argc, char **argv);
int command_run(int argc, char **argv);
int command_slice(int argc, char **argv);
int command_tortuosity(int argc, char **argv);

/* Writes a line to standard error. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Says what went wrong, and exits. */
[[noreturn]] void fail(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Unless the status is TUFA_OK, fails with the context's message and the exit status that fits. */
void check(const tufa_context *context, tufa_status status);

/* A failure that the caller may outlive, as a batch does one bad file. Zero means that there was none. */
typedef struct {
    int exit_status;
    char message[PATH_MAX + 4096];
} failure;

/* Like fail and check, but they only fill in the record. Both return false after a failure. */
bool record_failure(failure *failure, int exit_status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool try_status(const tufa_context *context, tufa_status status, failure *failure);

/* Fails if the record holds a failure. */
void check_failure(const failure *failure);

/* Fails now if the file could not be written later, or is named like another format than `extension`. NULL
 * passes. */
void check_writable(const char *path, const char *extension);

/* Fails if both names are given and lead to one file, so that an output never replaces an input. */
void check_distinct(const char *output, const char *other);

/* The same for any number of files, gathered in a JSON object. Inputs go first, and may repeat. */
void claim_input(json_t *files, const char *path);
void claim_output(json_t *files, const char *path);

/* A CPU context, for reading and generating volumes before the back end is chosen. */
tufa_context *open_host_context(void);

/* A context for a job of this many cell updates. Says which processor it took. */
tufa_context *open_context(tufa_backend backend, double expected_updates);

/* The updates of a scalar stencil that take as long as these steps of a lattice. */
double cost_of_lattice(const tufa_velocity_set *velocities, double cells, double steps);

/* "auto", "cpu" or "cuda". */
const char *backend_name(tufa_backend backend);

/* A JSON number, or null for one that is infinite or undefined. */
json_t *number_to_json(double value);

/* The same, but a whole number has no decimal point. */
json_t *plain_number_to_json(double value);

/* A JSON string. In text that is not UTF-8, such as some file names, each byte past ASCII becomes '?'. */
json_t *text_to_json(const char *text);

/* Writes the object to standard output, and releases it. */
void print_json(json_t *object);

/* Seconds on a steady clock. */
double seconds_now(void);

/* What a solver tells the progress callback. */
typedef enum {
    OPEN_ITERATIONS, /* and only a limit to them */
    FORECAST_STEPS,  /* and how many it expects */
} solve_progress;

typedef struct {
    double share_done, share_a_solve;
    double seconds; /* so far */
} batch_position;

/* Shows a run's progress on standard error: a bar on a terminal, and a line now and then elsewhere. */
typedef struct {
    double cells;                       /* updated in each step of a run */
    batch_position batch;               /* when a solve starts */
    int64_t steps_before, steps_in_all; /* of a run in parts */
    double started, shown;
    bool terminal, drawn;
} progress_meter;

/* Makes the meter the context's progress callback, until progress_stop. */
void progress_start(progress_meter *meter, tufa_context *context, int64_t cells);

/* For a run in several calls, before each: the steps so far, and those expected in all. */
void progress_continue(progress_meter *meter, int64_t steps_before, int64_t steps_in_all);

/* As progress_start, for one solve of a batch. The bar and the time left are the batch's. */
void progress_start_solve(progress_meter *meter, tufa_context *context, solve_progress kind,
                          batch_position batch);

/* Clears the bar, and returns the seconds since progress_start. */
double progress_stop(progress_meter *meter, tufa_context *context);

#endif
