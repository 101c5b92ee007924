/* Trials on seeded random problems, for the combinations that nobody thought of. */
#include "sweep/trial.h"

static int pick(uint64_t *random, int count)
{
    return (int)(random_bits(random) % count);
}

static scene_spec random_scene(uint64_t *random, int dims)
{
    static const char *const periodic[] = {"", "", "x", "y", "z", "xy", "yz", "xz", "xyz"};
    const int longest = dims == 3 ? 30 : dims == 2 ? 130 : 3000;
    scene_spec spec = {.pattern = pick(random, FULL + 1)};
    spec.periodic = periodic[pick(random, COUNT_OF(periodic))];
    for (int axis = 0; axis < dims; axis++) {
        const int edge = tufa_block_edge(dims, axis);
        spec.size[axis] = pick(random, 3) ? 1 + pick(random, longest) : edge * (1 + pick(random, 3));
        spec.origin[axis] = pick(random, 200) - 100;
    }
    return spec;
}

static tufa_boundary random_boundary(uint64_t *random, int components)
{
    tufa_boundary boundary = {.place = pick(random, TUFA_AT_REGION + 1)};
    boundary.condition = pick(random, TUFA_FIXED_WALL + 1);
    boundary.value = pick(random, 4);
    boundary.components = pick(random, 1 << components);
    boundary.label = pick(random, 2) ? SPECKS : SLAB;
    return boundary;
}

static problem_spec random_problem(uint64_t *random)
{
    static const tufa_stencil *const reals[] = {
        &real_point,
        &real_star1,
        &real_star2,
        &real_star3,
        &real_star4,
        &real_box1,
        &real_box2,
        &real_box3,
        &real_box4,
        &real_four_components,
        &real_two_coefficients,
        &real_survey,
    };
    static const tufa_stencil *const integers[] = {&integer_star1, &integer_box2, &integer_star4,
                                                   &integer_survey};
    problem_spec spec = {.type = pick(random, TUFA_U8 + 1)};
    const bool real = tufa_type_is_real(spec.type);
    spec.stencil = real ? reals[pick(random, COUNT_OF(reals))] : integers[pick(random, COUNT_OF(integers))];
    spec.steps = 1 + pick(random, 10);
    spec.first_step = pick(random, 100);
    spec.split = pick(random, spec.stencil->spec.components);
    for (int c = 0; c < 2; c++)
        spec.coefficient_types[c] = real ? pick(random, TUFA_U8 + 1) : TUFA_I32 + pick(random, 2);
    for (int i = spec.stencil->spec.radius > 0 ? pick(random, 6) : 0; i > 0; i--)
        spec.boundaries[i - 1] = random_boundary(random, spec.stencil->spec.components);
    return spec;
}

static void try_random_problems(int dims)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    uint64_t random = dims;
    for (int round = 0; round < 100; round++) {
        const problem_spec spec = random_problem(&random);
        const scene_spec scene = random_scene(&random, dims);
        trial_mix(context, &spec, &scene);
    }
    tufa_context_destroy(context);
}

Test(cpu_random, problems_in_1d)
{
    try_random_problems(1);
}

Test(cpu_random, problems_in_2d)
{
    try_random_problems(2);
}

Test(cpu_random, problems_in_3d)
{
    try_random_problems(3);
}

/* The GPU would have to compile for each random problem, so here only the scene and the steps vary. */
static void try_random_scenes(tufa_backend backend, int dims)
{
    tufa_context *context = test_context(backend);
    uint64_t random = 10 + dims;
    for (int round = 0; round < 20; round++) {
        const scene_spec scene = random_scene(&random, dims);
        trial_mix(context, &(problem_spec){&real_star1, TUFA_F32, .steps = 1 + pick(&random, 12)}, &scene);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(random, scenes_in_2d)
{
    try_random_scenes(backend, 2);
}

BACKEND_TEST(random, scenes_in_3d)
{
    try_random_scenes(backend, 3);
}
