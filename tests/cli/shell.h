/* Runs the built command as a user would, in the test's scratch folder. */
#ifndef TESTS_CLI_SHELL_H
#define TESTS_CLI_SHELL_H

#include <jansson.h>

#include "../io/files.h"

typedef struct {
    int status;
    char out[16384], err[8192];
} outcome;

/* Runs a program from PATH. Its arguments are the words between spaces. */
outcome run_program(const char *program, const char *arguments);

/* Runs `tufa`, and ends the test unless it exits with this status and says `words` on standard error. */
outcome tufa_exits(int status, const char *words, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define tufa_succeeds(...) tufa_exits(0, "", __VA_ARGS__)

/* The one object on standard output. */
json_t *parse_output(const outcome *outcome);

/* Runs `tufa` with --json, and returns that object unless it fails. */
json_t *tufa_reports(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Ends the test unless a value is the one that this JSON text gives. */
void assert_json(const json_t *actual, const char *expected);

/* "--backend cpu" or "--backend cuda". Skips the test if that needs a GPU and there is none. */
const char *backend_option(tufa_backend backend);

/* These end the test unless the member is a number, and one within a relative tolerance. */
double number_in(const json_t *object, const char *key);
void assert_member_near(const json_t *object, const char *key, double expected, double tolerance);

/* A batch report's entry for "x", "y" or "z". */
const json_t *along(const json_t *report, const char *axis);

/* Of files in the scratch folder. */
bool exists(const char *name);
void assert_holds(const char *name, const char *words);

/* Writes a boolean .npy file there. */
void write_mask(const char *name, int dims, const int32_t size[3], bool (*is_open)(int x, int y, int z));

/* Gives a file of $TUFA_DATA a name in the scratch folder, or skips the test. */
void link_data(const char *relative, const char *name);

/* Reads a file of the scratch folder, in a context of its own. */
tufa_volume *read_result(const char *name);

#endif
