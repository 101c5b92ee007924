/* What the subcommands share: messages, exit statuses, JSON and progress. Failures end the process. */
#ifndef TOOLS_COMMAND_H
#define TOOLS_COMMAND_H

#include <jansson.h>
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
int command_run(int argc, char **argv);
int command_slice(int argc, char **argv);

/* Writes a line to standard error. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Says what went wrong, and exits. */
_Noreturn void fail(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Unless the status is TUFA_OK, fails with the context's message and the exit status that fits. */
void check(const tufa_context *context, tufa_status status);

/* Fails now if the file could not be written later. NULL passes. */
void check_writable(const char *path);

/* Fails if both names are given and lead to one file, so that an output never replaces an input. */
void check_distinct(const char *output, const char *other);

/* A CPU context, for reading and generating volumes before the back end is chosen. */
tufa_context *open_host_context(void);

/* A context for a job of this many cell updates. Says which processor it took. */
tufa_context *open_context(tufa_backend backend, double expected_updates);

/* "auto", "cpu" or "cuda". */
const char *backend_name(tufa_backend backend);

/* A JSON number, or null for one that is infinite or undefined. */
json_t *number_to_json(double value);

/* Writes the object to standard output, and releases it. */
void print_json(json_t *object);

/* Seconds on a steady clock. */
double seconds_now(void);

/* Shows a run's progress on standard error: a bar on a terminal, and a line now and then elsewhere. */
typedef struct {
    double cells; /* updated in each step */
    double started, shown;
    bool terminal, drawn;
} progress_meter;

/* Makes the meter the context's progress callback, until progress_stop. */
void progress_start(progress_meter *meter, tufa_context *context, int64_t cells);

/* Clears the bar, and returns the seconds since progress_start. */
double progress_stop(progress_meter *meter, tufa_context *context);

#endif
