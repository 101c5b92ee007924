/* The figures here were the fastest on an H100. */
#include "tuning.h"

#include <stdio.h>
#include <stdlib.h>

static int envi(const char *name, int fallback)
{
    return getenv(name) ? atoi(getenv(name)) : fallback;
}

static void define(tf_sweep_shape *shape, const char *name, int value)
{
    char *tuning = shape->variant.tuning;
    const size_t used = strlen(tuning);
    (void)snprintf(tuning + used, sizeof shape->variant.tuning - used, "#define %s %d\n", name, value);
}

/* The registers that hold one cell's inputs. */
static int registers_a_cell(const tf_problem *problem)
{
    return (problem->stencil.spec.components + problem->stencil.spec.coefficients) * (problem->wide ? 2 : 1);
}

tf_sweep_shape tf_tune_index_tile(const tf_problem *problem)
{
    const bool is_light = registers_a_cell(problem) <= 4 && (problem->dims < 3 || problem->stencil.spec.radius <= 1);
    const int team = is_light ? envi("TEAM", 64) : 128, teams = team == 32 ? envi("TEAMS", 2) : 1;
    tf_sweep_shape shape = {.variant.file = "index_tile.cuh", .threads = team * teams, .batch = teams};
    define(&shape, "TF_TEAM", team);
    define(&shape, "TF_TEAMS", teams);
    define(&shape, "TF_UNROLL", envi("UNROLL", 2));
    return shape;
}

tf_sweep_shape tf_tune_whole_block(const tf_problem *problem)
{
    const int registers = registers_a_cell(problem);
    const int vector = registers > 16 ? 1 : registers > 8 || problem->type == TUFA_F64 ? 2 : 4;
    const bool is_light = registers <= 2 && problem->stencil.spec.radius <= 1 && problem->stencil.spec.shape == TUFA_STAR;
    tf_sweep_shape shape = {.variant.file = "whole_block.cuh", .threads = TUFA_BLOCK_CELLS / vector, .batch = is_light ? envi("BATCH", 2) : 1};
    define(&shape, "TF_VECTOR", vector);
    define(&shape, "TF_BATCH", shape.batch);
    return shape;
}

tf_sweep_shape tf_tune_fused(const tf_problem *problem)
{
    const int radius = problem->stencil.spec.radius, registers = registers_a_cell(problem);
    const bool is_3d = problem->dims == 3, is_box = problem->stencil.spec.shape == TUFA_BOX;
    tf_sweep_shape shape = {.variant.file = "fused.cuh", .batch = 1};
    if (problem->dims == 1 || radius < 1 || radius > 2 || registers > 4)
        return shape;

    const int halo = envi("HALO", 4), most_layers = envi("LAYERS", 16);
    const int rows = is_3d ? envi("ROWS", 2) : 1, threads_x = is_3d ? envi("TX", 8) : 32, threads_y = is_3d ? envi("TY", 16) : 1;
    shape.steps = is_3d && (registers > 2 || is_box) ? 2 : envi("STEPS", halo / radius);
    shape.threads = threads_x * threads_y;
    shape.resident = envi("RESIDENT", 1);
    shape.runs = (tf_run_shape){problem->dims - 1, {4 * threads_x - 2 * halo, rows * threads_y - 2 * halo, 1}, most_layers, 1};

    const int rims = (is_box ? 2 * radius + 1 : radius + 1) * shape.steps * (is_3d ? 2 * radius : 1);
    const int blocks = (most_layers + 2) * (rows * threads_y / 8 + 1) * (threads_x / 2 + 1);
    shape.shared_bytes = rims * registers * 16 * shape.threads + 4 * blocks + 32;
    define(&shape, "TF_STEPS", shape.steps);
    define(&shape, "TF_HALO", halo);
    define(&shape, "TF_ROWS", rows);
    define(&shape, "TF_THREADS_X", threads_x);
    define(&shape, "TF_THREADS_Y", threads_y);
    define(&shape, "TF_RESIDENT", shape.resident);
    define(&shape, "TF_MOST_LAYERS", most_layers);
    define(&shape, "TF_SHARED_BYTES", shape.shared_bytes);
    return shape;
}
