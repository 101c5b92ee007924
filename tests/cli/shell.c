#include "shell.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void read_stream(const char *name, char *text, size_t size)
{
    char *contents = read_file(scratch_path(name).text, nullptr);
    cr_assert_lt(strlen(contents), size, "%s is too long to keep", name);
    snprintf(text, size, "%s", contents);
    free(contents);
}

outcome run_program(const char *program, const char *arguments)
{
    char words[1024], *argv[64] = {(char *)program}, *rest;
    snprintf(words, sizeof words, "%s", arguments);
    for (int i = 1; (argv[i] = strtok_r(i == 1 ? words : nullptr, " ", &rest)); i++)
        cr_assert_lt(i, COUNT_OF(argv) - 1);

    const test_path folder = scratch_path("");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder.text);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    int ending;
    cr_assert_eq(posix_spawnp(&child, program, &actions, nullptr, argv, environ), 0, "cannot run %s",
                 program);
    cr_assert(waitpid(child, &ending, 0) == child && WIFEXITED(ending), "%s %s was killed", program,
              arguments);
    posix_spawn_file_actions_destroy(&actions);

    outcome outcome = {.status = WEXITSTATUS(ending)};
    read_stream("stdout", outcome.out, sizeof outcome.out);
    read_stream("stderr", outcome.err, sizeof outcome.err);
    return outcome;
}

outcome tufa_exits(int status, const char *words, const char *format, ...)
{
    char arguments[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(arguments, sizeof arguments, format, values);
    va_end(values);
    const outcome outcome = run_program(program_path("../tools/tufa").text, arguments);
    cr_assert(outcome.status == status && strstr(outcome.err, words), "tufa %s exited with %d, saying:\n%s",
              arguments, outcome.status, outcome.err);
    return outcome;
}

json_t *parse_output(const outcome *outcome)
{
    json_t *object = json_loads(outcome->out, 0, nullptr);
    cr_assert(json_is_object(object), "not one JSON object:\n%s", outcome->out);
    return object;
}

json_t *tufa_reports(const char *format, ...)
{
    char arguments[1000];
    va_list values;
    va_start(values, format);
    vsnprintf(arguments, sizeof arguments, format, values);
    va_end(values);
    const outcome ran = tufa_succeeds("%s --json", arguments);
    return parse_output(&ran);
}

void assert_json(const json_t *actual, const char *expected)
{
    json_t *wanted = json_loads(expected, JSON_DECODE_ANY, nullptr);
    cr_assert(json_equal(actual, wanted), "%s is not %s", json_dumps(actual, JSON_ENCODE_ANY), expected);
    json_decref(wanted);
}

const char *backend_option(tufa_backend backend)
{
    tufa_context_destroy(test_context(backend));
    return backend == TUFA_BACKEND_CPU ? "--backend cpu" : "--backend cuda";
}

double number_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    cr_assert(json_is_number(value), "%s is no number", key);
    return json_number_value(value);
}

void assert_member_near(const json_t *object, const char *key, double expected, double tolerance)
{
    const double actual = number_in(object, key);
    cr_assert(fabs(actual / expected - 1) <= tolerance, "%s is %.9g, not %.9g", key, actual, expected);
}

const json_t *along(const json_t *report, const char *axis)
{
    return json_object_get(json_object_get(report, "axes"), axis);
}

bool exists(const char *name)
{
    return access(scratch_path(name).text, F_OK) == 0;
}

void assert_holds(const char *name, const char *words)
{
    char *contents = read_file(scratch_path(name).text, nullptr);
    cr_assert(strstr(contents, words), "%s lacks %s:\n%s", name, words, contents);
    free(contents);
}

void write_mask(const char *name, int dims, const int32_t size[3], bool (*is_open)(int x, int y, int z))
{
    const int cells = size[0] * size[1] * size[2];
    bool *values = test_allocate(cells, sizeof *values);
    for (int i = 0; i < cells; i++)
        values[i] = is_open(i % size[0], i / size[0] % size[1], i / size[0] / size[1]);
    char depth[16] = "", header[128];
    if (dims == 3)
        snprintf(depth, sizeof depth, "%d, ", size[2]);
    snprintf(header, sizeof header, "{'descr': '|b1', 'fortran_order': False, 'shape': (%s%d, %d)}", depth,
             size[1], size[0]);
    write_npy(scratch_path(name).text, header, values, cells);
    free(values);
}

void link_data(const char *relative, const char *name)
{
    char target[PATH_MAX];
    cr_assert(realpath(data_path(relative).text, target) && symlink(target, scratch_path(name).text) == 0);
}

tufa_volume *read_result(const char *name)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_volume *volume = read_volume(context, scratch_path(name).text);
    tufa_context_destroy(context);
    return volume;
}
