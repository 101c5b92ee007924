/* The dense loops on the CPU, as a careful user would write them: blocked, threaded and vectorised. */
#include "clones.h"
#include "dense_loops.h"
#include "noise.h"

/* A thread carries a tile along z, so that two of the three planes that it reads are in its cache. */
enum {
    TILE_X = 2048,
    TILE_Y = 64,
};

FOR_EACH_PROCESSOR static void fill_row(tufa_dense array, int64_t row)
{
    bench_noise_fill_row(&array, row, 0, 1);
}

static const char *fill(const tufa_dense *array, int threads)
{
    const int64_t rows = bench_row_count(array);
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int64_t row = 0; row < rows; row++)
        fill_row(*array, row);
    return nullptr;
}

TUFA_INLINE void step_tile_as(bench_equation equation, tufa_type type, bench_pass pass, int32_t x0,
                              int32_t y0, int32_t z)
{
    const int32_t width = pass.size[0] - x0 < TILE_X ? pass.size[0] - x0 : TILE_X;
    for (int32_t y = y0; y < y0 + TILE_Y && y < pass.size[1]; y++) {
        const int64_t first = x0 + y * pass.strides.y + z * pass.strides.z;
#pragma omp simd
        for (int64_t i = first; i < first + width; i++)
            bench_update(equation, type, pass.from, pass.to, i, pass.strides);
    }
}

TUFA_INLINE void step_tile_if(bench_equation equation, const bench_pass *pass, int32_t x0, int32_t y0,
                              int32_t z)
{
    if (pass->equation == equation && pass->type == TUFA_F32)
        step_tile_as(equation, TUFA_F32, *pass, x0, y0, z);
    else if (pass->equation == equation)
        step_tile_as(equation, TUFA_F64, *pass, x0, y0, z);
}

/* Each equation and type gets its own loop, with no test inside. */
FOR_EACH_PROCESSOR static void step_tile(const bench_pass *pass, int32_t x0, int32_t y0, int32_t z)
{
    step_tile_if(BENCH_HEAT, pass, x0, y0, z);
    step_tile_if(BENCH_GRAY_SCOTT, pass, x0, y0, z);
    step_tile_if(BENCH_ALLEN_CAHN, pass, x0, y0, z);
    step_tile_if(BENCH_BOX, pass, x0, y0, z);
    step_tile_if(BENCH_WAVE, pass, x0, y0, z);
}

static const char *step(bench_pass pass, int64_t steps, int threads)
{
#pragma omp parallel num_threads(threads) firstprivate(pass)
    for (int64_t taken = 0; taken < steps; taken++) {
#pragma omp for collapse(3) schedule(static)
        for (int32_t x0 = 0; x0 < pass.size[0]; x0 += TILE_X)
            for (int32_t y0 = 0; y0 < pass.size[1]; y0 += TILE_Y)
                for (int32_t z = 0; z < pass.size[2]; z++)
                    step_tile(&pass, x0, y0, z);
        pass = bench_pass_next(pass);
    }
    return nullptr;
}

/* Padding rows to whole cache lines costs more in traffic than their alignment saves. */
const bench_dense_loops bench_cpu_loops = {.alignment = 1, .fill = fill, .step = step};
