/* The table of cases. A new one is a row here, and a bench_measure_fn if no existing one fits. */
#include "measures.h"

enum {
    QUICK_CPU_EDGE = 192,
    QUICK_GPU_EDGE = 512,
    EDGE_STEP = 32,
};

extern const tufa_stencil bench_outside_heat; /* see outside.h */

static const bench_stencil heat = {
    .equation = BENCH_HEAT,
    .shipped = &tufa_heat,
    .outside = &bench_outside_heat,
    .params = &(const tufa_heat_params){.alpha = BENCH_ALPHA},
};

static const bench_stencil gray_scott = {
    .equation = BENCH_GRAY_SCOTT,
    .shipped = &tufa_gray_scott,
    .params = &(const tufa_gray_scott_params){BENCH_DU, BENCH_DV, BENCH_FEED, BENCH_KILL, BENCH_DT},
};

const bench_case bench_cases[] = {
    {
        .name = "heat",
        .measure = bench_measure_stencil,
        .data = &heat,
        .cpu_edge = 384,
        .gpu_edge = 768,
        .bytes_per_cell = 24,
        .extras = {{.variant = BENCH_OUTSIDE}, {.variant = BENCH_ONE_STEP}, {.type = TUFA_F64}},
    },
    {
        .name = "gray-scott",
        .measure = bench_measure_stencil,
        .data = &gray_scott,
        .cpu_edge = 384,
        .gpu_edge = 768,
        .bytes_per_cell = 48,
        .extras = {{.variant = BENCH_ONE_STEP}, {.type = TUFA_F64}},
    },
    {
        .name = "grid",
        .measure = bench_measure_grid,
        .cpu_edge = 384,
        .gpu_edge = 768,
        .bytes_per_cell = 24,
    },
};

const int bench_case_count = sizeof bench_cases / sizeof *bench_cases;

const char *bench_variant_name(bench_variant variant)
{
    static const char *const names[BENCH_VARIANT_COUNT] = {"default", "one-step", "outside"};
    return names[variant];
}

bool bench_setting_is_plain(bench_setting setting)
{
    return setting.variant == BENCH_DEFAULT && setting.method == TUFA_METHOD_AUTO;
}

int32_t bench_case_edge(const bench_case *what, tufa_context *context, bool published)
{
    const bool on_gpu = tufa_context_backend(context) == TUFA_BACKEND_CUDA;
    if (published)
        return on_gpu ? what->gpu_edge : what->cpu_edge;

    const size_t room = tufa_memory_query(context, tufa_context_space(context)).available / 2;
    size_t edge = on_gpu ? QUICK_GPU_EDGE : QUICK_CPU_EDGE;
    while (edge > EDGE_STEP && edge * edge * edge * what->bytes_per_cell > room)
        edge -= EDGE_STEP;
    return edge;
}
