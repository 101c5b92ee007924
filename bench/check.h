/* The right answers, from a plain dense loop in double that starts from bench_noise. */
#ifndef BENCH_CHECK_H
#define BENCH_CHECK_H

#include "bench.h"

/* The most that so many steps of rounding in float or double move a value of about 1. */
double bench_rounding(tufa_type type, int steps);

/* A cell's components after one step, if all its neighbours are active. */
void bench_first_step(bench_equation equation, int dims, tufa_point cell, double *values);

/* Checks a field on the scene's grid that has taken so many steps, with no flux to inactive cells. */
tufa_status bench_check_field(const bench_scene *scene, const tufa_field *field, bench_equation equation,
                              int steps, bool *verified);

#endif
