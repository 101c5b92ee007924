/* The kinds of measurement that the table of cases is made of. Each is a bench_measure_fn. */
#ifndef BENCH_MEASURES_H
#define BENCH_MEASURES_H

#include "bench.h"

typedef struct {
    bench_equation equation;
    const tufa_stencil *shipped;
    const tufa_stencil *outside; /* or NULL */
    const void *params;          /* that make the stencil compute the equation */
} bench_stencil;

/* Steps a bench_stencil, beside the dense baseline. */
tufa_status bench_measure_stencil(bench_suite *suite, const bench_scene *scene, const void *data,
                                  bench_setting setting, bench_result *result);

/* Builds the grid from a mask in the context's memory, and weighs it and a field on it. Takes no data. */
tufa_status bench_measure_grid(bench_suite *suite, const bench_scene *scene, const void *data,
                               bench_setting setting, bench_result *result);

/* Removes and adds cells in 1 % of the blocks, and dilates, between steps of heat. Takes no data. */
tufa_status bench_measure_edit(bench_suite *suite, const bench_scene *scene, const void *data,
                               bench_setting setting, bench_result *result);

/* Steps D3Q19 flow from random pressure and velocity. Takes no data. */
tufa_status bench_measure_flow(bench_suite *suite, const bench_scene *scene, const void *data,
                               bench_setting setting, bench_result *result);

/* Runs a bench_solver along one axis, from the mask in host memory to the answer. */
tufa_status bench_measure_solve(bench_suite *suite, const bench_scene *scene, const void *data,
                                bench_setting setting, bench_result *result);

/* Generates particles for a bench_workload, which checks and times its work on them. */
tufa_status bench_measure_particles(bench_suite *suite, const bench_scene *scene, const void *data,
                                    bench_setting setting, bench_result *result);

/* The cases whose grid moves, each in a box of its own. They take no data. */
tufa_status bench_measure_level_set(bench_suite *suite, const bench_scene *scene, const void *data,
                                    bench_setting setting, bench_result *result);
tufa_status bench_measure_life(bench_suite *suite, const bench_scene *scene, const void *data,
                               bench_setting setting, bench_result *result);

/* Opens a context like the suite's, whose pool holds nothing of other cases. Close it even if that fails. */
tufa_status bench_open_own_context(const bench_suite *suite, tufa_context **context);

/* Closes it, keeps its message if `status` is a failure, and returns that status. */
tufa_status bench_close_own_context(bench_suite *suite, tufa_context *context, tufa_status status);

/* Says why a setting does not exist. */
static inline tufa_status bench_refuse(bench_suite *suite, const char *reason)
{
    suite->failure = reason;
    return TUFA_UNSUPPORTED;
}

/* The bytes that one owner holds in the context's memory. */
static inline size_t bench_bytes_held(tufa_context *context, tufa_owner owner)
{
    return tufa_memory_query(context, tufa_context_space(context)).by_owner[owner].in_use;
}

#endif
