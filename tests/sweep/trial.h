/* A trial holds every method of a back end to the dense loop, and to each other's bits. */
#ifndef TESTS_SWEEP_TRIAL_H
#define TESTS_SWEEP_TRIAL_H

#include "sweep/reference.h"

extern const mix_params trial_params;

/* Scenes for trials. Each list ends with a scene of no size. */
extern const scene_spec plain_3d[], seamed_3d[], large_3d[];
extern const scene_spec plain_2d[], seamed_2d[], plain_1d[], seamed_1d[];

/* How far a sweep in this type may stray from the dense loop. */
double trial_tolerance(tufa_type type);

void trial_run(tufa_context *context, const problem *problem, reference_rule rule, const void *params);

/* A trial of a mix stencil on one scene, or on a list. */
void trial_mix(tufa_context *context, const problem_spec *spec, const scene_spec *scene_spec);
void trial_mix_scenes(tufa_backend backend, const problem_spec *spec, const scene_spec *scenes);

/* TRIAL(suite, name, scenes, members of problem_spec...). On the GPU each one costs a compilation for each
 * method, so the trials are chosen to differ in several ways at once. */
#define TRIAL(suite, name, scenes, ...)                                  \
    BACKEND_TEST(suite, name)                                            \
    {                                                                    \
        trial_mix_scenes(backend, &(problem_spec){__VA_ARGS__}, scenes); \
    }

#endif
