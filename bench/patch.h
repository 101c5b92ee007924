/* The right answers on windows, from a plain dense loop in double over all the cells that each depends on. */
#ifndef BENCH_PATCH_H
#define BENCH_PATCH_H

#include "bench.h"

/* Both functions give an active cell's components; inactive ones hold NaN. */
typedef struct {
    int components;
    void (*start)(const void *data, tufa_point cell, double *values);
    void (*step)(const void *data, const tufa_dense_accessor *cell, double *values);
    const void *data;
    int radius; /* how far a step reads */
} bench_model;

/* What the library made of a model. */
typedef struct {
    const tufa_field *fields[2]; /* their components, in order, are the model's first ones */
    int steps;
    double tolerance;
} bench_claim;

/* Checks a claim about the scene's grid. */
tufa_status bench_check_windows(const bench_scene *scene, const bench_model *model, const bench_claim *claim,
                                bool *verified);

#endif
