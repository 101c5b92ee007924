/* The error estimate against far tighter solves, on samples that invite false convergence. */
#include <math.h>

#include "permeability/solve.h"

constexpr double tight = 1e-6;

static void assert_covers(const tufa_permeability_result *result, double truth, int seed)
{
    const double error = fabs(result->voxel2 / truth - 1);
    cr_assert(error <= result->error_estimate + tight,
              "seed %d: an error of %g after %lld steps, estimated as %g", seed, error,
              (long long)result->steps, result->error_estimate);
}

static void assert_honest(tufa_context *context, const tufa_volume *volume, int seed)
{
    const struct {
        double tolerance, relaxation_time;
    } runs[] = {{0.05, 0}, {0, 0}, {5e-4, 0}, {0, 0.6}, {0, 2}};
    tufa_permeability_options options = flow_along(0, tight);
    options.periodic[1] = options.periodic[2] = seed % 2;
    const double truth = flow_converge(context, volume, options).voxel2;
    for (int i = 0; i < COUNT_OF(runs); i++) {
        options.tolerance = runs[i].tolerance;
        options.relaxation_time = runs[i].relaxation_time;
        const tufa_permeability_result result = flow_converge(context, volume, options);
        assert_covers(&result, truth, seed);
    }
}

typedef tufa_volume *(*sample_fn)(tufa_context *context, int32_t x, int32_t y, int32_t z, uint64_t seed);

static void try_seeds(tufa_backend backend, sample_fn make, int first, int end)
{
    tufa_context *context = test_context(backend);
    for (int seed = first; seed < end; seed++) {
        const int32_t length = 24 + 7 * (seed % 5);
        tufa_volume *volume =
            seed % 4 < 2 ? make(context, length, 11, 9, seed) : make(context, 2 * length, 21, 0, seed);
        assert_honest(context, volume, seed);
        tufa_volume_destroy(volume);
    }
    tufa_context_destroy(context);
}

/* Many paths run between cells that share only an edge, which the Darcy model does not see. */
static tufa_volume *noise_sample(tufa_context *context, int32_t x, int32_t y, int32_t z, uint64_t seed)
{
    tufa_volume *volume = sample_solid(context, x, y, z);
    sample_scatter(volume, z ? 0.35 : 0.62, 1, seed);
    sample_wander(volume, seed);
    return volume;
}

static tufa_volume *crooked_sample(tufa_context *context, int32_t x, int32_t y, int32_t z, uint64_t seed)
{
    tufa_volume *volume = sample_solid(context, x, y, z);
    sample_wander(volume, seed);
    return volume;
}

/* The model takes thin orifices for far more open than they are. */
static tufa_volume *baffled_sample(tufa_context *context, int32_t x, int32_t y, int32_t z, uint64_t seed)
{
    tufa_volume *volume = open_sample(context, x, y, z);
    for (int32_t at = (int32_t)(random_bits(&seed) % 8); at < x;
         at += 3 + (int32_t)(random_bits(&seed) % 20)) {
        const tufa_point corner = {
            {at, (int32_t)(random_bits(&seed) % y), z ? (int32_t)(random_bits(&seed) % z) : 0}};
        add_baffle(volume, corner, 1, 1 + (int32_t)(random_bits(&seed) % 3));
    }
    return volume;
}

BACKEND_TEST(permeability_estimate, rubble)
{
    try_seeds(backend, rubble_sample, 0, 4);
}

BACKEND_TEST(permeability_estimate, noise_near_percolation)
{
    try_seeds(backend, noise_sample, 0, 4);
}

BACKEND_TEST(permeability_estimate, one_crooked_path)
{
    try_seeds(backend, crooked_sample, 0, 4);
}

BACKEND_TEST(permeability_estimate, thin_baffles)
{
    try_seeds(backend, baffled_sample, 0, 4);
}

/* In one round of each, the permeability turns, and so hardly changes. */
BACKEND_TEST(permeability_estimate, a_turning_point_is_not_taken_for_the_end)
{
    try_seeds(backend, crooked_sample, 25, 26);
    try_seeds(backend, crooked_sample, 80, 81);
}

/* The power falls well while the corrections still leave two thirds undone. */
Test(cpu_permeability_large, weak_corrections_are_not_taken_for_the_end)
{
    try_seeds(TUFA_BACKEND_CPU, baffled_sample, 57, 58);
}

/* Samples this small only wait for a GPU's launches, and the estimate is the host's arithmetic. */
Test(cpu_permeability_large, the_estimate_on_more_seeds)
{
    const sample_fn kinds[] = {rubble_sample, noise_sample, crooked_sample, baffled_sample};
    for (int i = 0; i < COUNT_OF(kinds); i++)
        try_seeds(TUFA_BACKEND_CPU, kinds[i], 4, 20);
}

/* The throat's resistance is a 1-cell slit's, 8 a layer. In float, rounding
 * in the chambers would outweigh the tolerance. */
BACKEND_TEST(permeability_estimate, a_single_narrow_throat)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = open_sample(context, 120, 40, 0);
    add_baffle(volume, (tufa_point){{40, 17, 0}}, 40, 1);
    const tufa_permeability_result result = flow_converge(context, volume, flow_along(0, 0));
    ASSERT_NEAR(120 / (40 * result.voxel2), 8 * 40, 0.02);
    cr_assert_eq(result.type, TUFA_F64);
    assert_covers(&result, flow_converge(context, volume, flow_along(0, tight)).voxel2, 0);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

/* By the model's permeability, float would do for this tolerance. The flow's is five times lower. */
BACKEND_TEST(permeability_estimate, a_pinhole_moves_to_double_on_the_way)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = open_sample(context, 40, 20, 20);
    add_baffle(volume, (tufa_point){{18, 9, 9}}, 3, 1);
    const tufa_permeability_result result = flow_converge(context, volume, flow_along(0, 0.01));
    cr_assert_eq(result.type, TUFA_F64);
    assert_covers(&result, flow_converge(context, volume, flow_along(0, tight)).voxel2, 0);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_estimate, each_type_serves_where_the_tolerance_allows)
{
    const struct {
        tufa_type asked, used;
        double tolerance;
    } runs[] = {{TUFA_F16, TUFA_F16, 0.1},
                {TUFA_F16, TUFA_F32, 1e-3},
                {TUFA_F32, TUFA_F32, 0},
                {TUFA_F32, TUFA_F64, 2e-6},
                {TUFA_F64, TUFA_F64, 0}};
    tufa_context *context = test_context(backend);
    for (int seed = 0; seed < 3; seed++) {
        tufa_volume *volume = rubble_sample(context, 18, 20, 16, seed);
        const double truth = flow_converge(context, volume, flow_along(0, tight)).voxel2;
        for (int i = 0; i < COUNT_OF(runs); i++) {
            tufa_permeability_options options = flow_along(0, runs[i].tolerance);
            options.type = runs[i].asked;
            const tufa_permeability_result result = flow_converge(context, volume, options);
            cr_assert_eq(result.type, runs[i].used, "seed %d, run %d", seed, i);
            assert_covers(&result, truth, seed);
        }
        tufa_volume_destroy(volume);
    }
    tufa_context_destroy(context);
}

/* Left to itself, the pressure would take 64 times as long. */
BACKEND_TEST(permeability_estimate, a_sample_8_times_as_long_takes_few_more_steps)
{
    tufa_context *context = test_context(backend);
    tufa_volume *stub = rubble_sample(context, 32, 16, 16, 5), *core = rubble_sample(context, 256, 16, 16, 5);
    const int64_t steps = flow_converge(context, stub, flow_along(0, 1e-4)).steps;
    cr_assert_leq(flow_converge(context, core, flow_along(0, 1e-4)).steps, 3 * steps);
    tufa_volume_destroy(stub);
    tufa_volume_destroy(core);
    tufa_context_destroy(context);
}
