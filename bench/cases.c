/* The table of cases. A new one is a row here, and a bench_measure_fn if no existing one fits. */
#include <string.h>

#include "measures.h"
#include "solvers.h"
#include "trial.h"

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

static const bench_stencil wave = {
    .equation = BENCH_WAVE,
    .shipped = &tufa_wave,
    .params = &(const tufa_wave_params){.dt = BENCH_WAVE_DT,
                                        .max_speed = 0.75,
                                        .interior = {{BENCH_LAYER, 0, 0}, {INT32_MAX, INT32_MAX, INT32_MAX}},
                                        .absorption = BENCH_ABSORPTION},
};

static const bench_stencil box_heat = {
    .equation = BENCH_BOX,
    .shipped = &tufa_box_heat,
    .params = &(const tufa_box_heat_params){.alpha = BENCH_ALPHA},
};

static const bench_stencil allen_cahn = {
    .equation = BENCH_ALLEN_CAHN,
    .shipped = &tufa_allen_cahn,
    .params = &(const tufa_allen_cahn_params){BENCH_KAPPA, BENCH_PHASE_DT},
};

static const char sweep_geometries[] = "full,ball,shell,pack,berea";

const bench_case bench_cases[] = {
    {
        .name = "heat",
        .geometries = sweep_geometries,
        .measure = bench_measure_stencil,
        .data = &heat,
        .cpu_edge = 384,
        .gpu_edge = 768,
        .bytes_per_cell = 24,
        .extras = {{.variant = BENCH_OUTSIDE}, {.variant = BENCH_ONE_STEP}, {.type = TUFA_F64}},
    },
    {
        .name = "gray-scott",
        .geometries = sweep_geometries,
        .measure = bench_measure_stencil,
        .data = &gray_scott,
        .cpu_edge = 384,
        .gpu_edge = 768,
        .bytes_per_cell = 48,
        .extras = {{.variant = BENCH_ONE_STEP}, {.type = TUFA_F64}},
    },
    {
        .name = "wave",
        .geometries = "full,ball",
        .measure = bench_measure_stencil,
        .data = &wave,
        .cpu_edge = 384,
        .gpu_edge = 768,
        .bytes_per_cell = 56,
    },
    {
        .name = "box",
        .geometries = "full,ball",
        .measure = bench_measure_stencil,
        .data = &box_heat,
        .cpu_edge = 384,
        .gpu_edge = 768,
        .bytes_per_cell = 24,
    },
    {
        .name = "allen-cahn",
        .geometries = "full,ball",
        .measure = bench_measure_stencil,
        .data = &allen_cahn,
        .cpu_edge = 384,
        .gpu_edge = 768,
        .bytes_per_cell = 24,
    },
    {
        .name = "grid",
        .geometries = sweep_geometries,
        .measure = bench_measure_grid,
        .cpu_edge = 384,
        .gpu_edge = 768,
        .bytes_per_cell = 24,
    },
    {
        .name = "edit",
        .geometries = "full,ball,shell,pack",
        .measure = bench_measure_edit,
        .cpu_edge = 384,
        .gpu_edge = 768,
        .bytes_per_cell = 32,
    },
    {
        .name = "d3q19",
        .geometries = "full,pack,berea",
        .measure = bench_measure_flow,
        .cpu_edge = 192,
        .gpu_edge = 512,
        .bytes_per_cell = 192,
        .halves = true,
        .wraps = true,
    },
    {
        .name = "tortuosity",
        .geometries = "pack,berea,electrode,taufactor500",
        .measure = bench_measure_solve,
        .data = &bench_tortuosity,
        .cpu_edge = 256,
        .gpu_edge = 384,
        .bytes_per_cell = 24,
    },
    {
        .name = "permeability",
        .geometries = "pack,berea",
        .measure = bench_measure_solve,
        .data = &bench_permeability,
        .cpu_edge = 128,
        .gpu_edge = 384,
        .bytes_per_cell = 48,
        .lengthy = true,
    },
    {
        .name = "gravity",
        .geometries = "plummer,cube",
        .measure = bench_measure_particles,
        .data = &bench_gravity,
        .bytes_per_cell = 400,
        .loads = {{BENCH_PLUMMER, .count = 200000, .cpu_only = true},
                  {BENCH_PLUMMER, .count = 1000000, .quick_cpu_count = 200000},
                  {BENCH_PLUMMER, .count = 16000000},
                  {BENCH_CUBE, .count = 4000000, .quick_cpu_count = 200000}},
    },
    {
        .name = "dipoles",
        .geometries = "lattice",
        .measure = bench_measure_particles,
        .data = &bench_dipoles,
        .bytes_per_cell = 400,
        .loads = {{BENCH_LATTICE, .count = 1000000, .quick_cpu_count = 125000}},
    },
    {
        .name = "cell-list",
        .geometries = "cube",
        .measure = bench_measure_particles,
        .data = &bench_cell_list,
        .bytes_per_cell = 240,
        .loads = {{BENCH_CUBE, BENCH_DEFAULT, .count = 4000000, .quick_cpu_count = 1000000},
                  {BENCH_CUBE, BENCH_SORTED, .count = 4000000, .quick_cpu_count = 1000000},
                  {BENCH_CUBE, BENCH_PAIRS, .count = 1000000, .quick_cpu_count = 250000}},
    },
    {
        .name = "lj",
        .geometries = "lattice",
        .measure = bench_measure_particles,
        .data = &bench_melt,
        .bytes_per_cell = 640,
        .loads = {{BENCH_LATTICE, .count = 1000000, .quick_cpu_count = 32000}},
    },
    {
        .name = "reductions",
        .geometries = "cube",
        .measure = bench_measure_particles,
        .data = &bench_reductions,
        .bytes_per_cell = 96,
        .loads = {{BENCH_CUBE, .count = 16000000, .quick_cpu_count = 4000000}},
    },
    {
        .name = "level-set",
        .geometries = "enright",
        .measure = bench_measure_level_set,
        .lengthy = true,
        .loads = {{BENCH_ENRIGHT, .count = 1024, .quick_cpu_count = 128, .gpu_only = true}},
    },
    {
        .name = "life",
        .geometries = "soup",
        .measure = bench_measure_life,
        .lengthy = true,
        .loads = {{BENCH_SOUP, .count = 16384, .quick_cpu_count = 2048, .gpu_only = true}},
    },
};

const int bench_case_count = sizeof bench_cases / sizeof *bench_cases;

tufa_status bench_measure(bench_suite *suite, const bench_scene *scene, const bench_case *what,
                          bench_setting setting, bench_result *result)
{
    suite->failure = nullptr;
    if (setting.type == TUFA_F16 && !what->halves)
        return bench_refuse(suite, "this case has no half precision");
    const unsigned stencil_variants = 1U << BENCH_DEFAULT | 1U << BENCH_ONE_STEP | 1U << BENCH_OUTSIDE;
    if (!((scene->mask ? stencil_variants : bench_particle_variants(what)) >> setting.variant & 1))
        return bench_refuse(suite, "this case has no such variant");
    const bench_cloud own = what->loads[0].cloud;
    if (!scene->mask && scene->cloud != own && (scene->cloud >= BENCH_ENRIGHT || own >= BENCH_ENRIGHT))
        return bench_refuse(suite, "this case has no such geometry");
    return what->measure(suite, scene, what->data, setting, result);
}

bench_cloud bench_find_cloud(const char *name)
{
    static const char *const names[BENCH_CLOUD_COUNT] = {"plummer", "cube", "lattice", "enright", "soup"};
    bench_cloud cloud = 0;
    while (cloud < BENCH_CLOUD_COUNT && strcmp(name, names[cloud]) != 0)
        cloud++;
    return cloud;
}

unsigned bench_particle_variants(const bench_case *what)
{
    unsigned variants = 0;
    for (int i = 0; i < BENCH_MAX_LOADS && what->loads[i].count; i++)
        variants |= 1U << what->loads[i].variant;
    return variants;
}

const char *bench_variant_name(bench_variant variant)
{
    static const char *const names[BENCH_VARIANT_COUNT] = {"default", "one-step", "outside", "sorted",
                                                           "pairs"};
    return names[variant];
}

bool bench_setting_is_plain(bench_setting setting)
{
    return setting.variant == BENCH_DEFAULT && setting.method == TUFA_METHOD_AUTO;
}

int32_t bench_case_edge(const bench_case *what, tufa_context *context, bool published)
{
    const bool on_gpu = tufa_context_backend(context) == TUFA_BACKEND_CUDA;
    const size_t published_edge = on_gpu ? what->gpu_edge : what->cpu_edge;
    if (published)
        return published_edge;

    const size_t room = tufa_memory_query(context, tufa_context_space(context)).available / 2;
    size_t edge = on_gpu ? QUICK_GPU_EDGE : QUICK_CPU_EDGE;
    while (edge > EDGE_STEP && edge * edge * edge * what->bytes_per_cell > room)
        edge -= EDGE_STEP;
    return edge < published_edge ? edge : published_edge;
}
