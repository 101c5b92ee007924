/* Every method against the dense loop, over shapes, types and fields. */
#include "sweep/rig.h"
#include "sweep/trial.h"

TRIAL(shapes, point, seamed_3d, &real_point, TUFA_F64, .steps = 9)
TRIAL(shapes, star1, plain_3d, &real_star1, TUFA_F32, .steps = 11)
TRIAL(shapes, star1_seamed, seamed_3d, &real_star1, TUFA_F32, .steps = 10)
TRIAL(shapes, star1_large, large_3d, &real_star1, TUFA_F32, .steps = 5)
TRIAL(shapes, star2, plain_3d, &real_star2, TUFA_F64, .steps = 7)
TRIAL(shapes, star3, plain_3d, &real_star3, TUFA_F32, .steps = 5)
TRIAL(shapes, star4, seamed_3d, &real_star4, TUFA_F64, .steps = 5)
TRIAL(shapes, box1, plain_3d, &real_box1, TUFA_F32, .steps = 9)
TRIAL(shapes, box2, seamed_3d, &real_box2, TUFA_F32, .steps = 5)
TRIAL(shapes, box4, plain_3d, &real_box4, TUFA_F32, .steps = 3)
TRIAL(shapes, star1_2d, plain_2d, &real_star1, TUFA_F32, .steps = 21)
TRIAL(shapes, box1_2d, seamed_2d, &real_box1, TUFA_F64, .steps = 13)
TRIAL(shapes, box3_2d, seamed_2d, &real_box3, TUFA_F32, .steps = 5)
TRIAL(shapes, star1_1d, plain_1d, &real_star1, TUFA_F32, .steps = 19)
TRIAL(shapes, star4_1d, seamed_1d, &real_star4, TUFA_F64, .steps = 7)

TRIAL(integers, uint8_large, large_3d, &integer_star1, TUFA_U8, .steps = 4)
TRIAL(integers, int32_seamed, seamed_3d, &integer_star1, TUFA_I32, .steps = 14)
TRIAL(integers, uint8_box2_2d, plain_2d, &integer_box2, TUFA_U8, .steps = 7)

TRIAL(fields, four_components_in_two, plain_3d, &real_four_components, TUFA_F32, .steps = 6, .split = 1)
TRIAL(fields, seven_components_in_two, seamed_3d, &real_seven_components, TUFA_F64, .steps = 3, .split = 4)
TRIAL(fields, the_most_components, seamed_1d, &integer_widest, TUFA_U8, .steps = 3, .split = 31)
TRIAL(fields, coefficients_of_other_types, seamed_3d, &real_two_coefficients, TUFA_F32, .steps = 9,
      .coefficient_types = {TUFA_U8, TUFA_F64})

TRIAL(survey, real, plain_3d, &real_survey, TUFA_F64, .steps = 9, .first_step = 1000,
      .coefficient_types = {TUFA_F32})
TRIAL(survey, integer_seamed, seamed_3d, &integer_survey, TUFA_U8, .steps = 8, .split = 1,
      .first_step = (int64_t)1 << 33, .coefficient_types = {TUFA_I32})
TRIAL(survey, real_2d, seamed_2d, &real_survey, TUFA_F32, .steps = 12)

/* On a small grid, the GPU batches the launches of a long run. */
BACKEND_TEST(steps, any_count_gives_the_dense_result)
{
    tufa_context *context = test_context(backend);
    const int counts[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 17, 257, 1030};
    for (int i = 0; i < COUNT_OF(counts); i++)
        trial_mix(context, &(problem_spec){&integer_star1, TUFA_I32, .steps = counts[i]},
                  &(scene_spec){{19, 10, 9}, NEARLY_FULL, .periodic = "x"});
    tufa_context_destroy(context);
}

BACKEND_TEST(steps, a_forced_method_is_the_one_that_runs)
{
    tufa_context *context = test_context(backend);
    problem problem = problem_make(&(problem_spec){.stencil = &real_star1}, &plain_3d[2]);
    rig rig = rig_make(context, &problem);
    for (int cursor = 0; rig_start_next(&rig, &cursor);) {
        ASSERT_OK(context, tufa_sweep_run(rig.sweep, &trial_params, 16));
        const tufa_method asked = rig.options.method, used = tufa_sweep_method(rig.sweep);
        if (asked == TUFA_METHOD_AUTO)
            cr_assert_neq(used, TUFA_METHOD_AUTO);
        else if (asked == TUFA_METHOD_ONE_STEP)
            cr_assert(used != TUFA_METHOD_AUTO && used != TUFA_METHOD_FUSED);
        else
            cr_assert_str_eq(tufa_method_name(used), tufa_method_name(asked));
    }
    rig_free(&rig);
    problem_free(&problem);
    tufa_context_destroy(context);
}

Test(cpu_bits, threads_and_vector_width_change_nothing)
{
    const problem_spec spec = {&real_survey, TUFA_F32, .steps = 6,
                               .boundaries = {{TUFA_AT_Y_LOW, TUFA_FIXED_WALL, .value = 1}}};
    problem problem = problem_make(&spec, &(scene_spec){{90, 70, 45}, BLOBS, .periodic = "z"});
    const tufa_context_options variants[] = {
        {TUFA_BACKEND_CPU, .threads = 1, .simd = TUFA_SIMD_PORTABLE},
        {TUFA_BACKEND_CPU, .threads = 2, .simd = TUFA_SIMD_AVX2},
        {TUFA_BACKEND_CPU, .threads = 3, .simd = TUFA_SIMD_AVX512},
        {TUFA_BACKEND_CPU, .threads = 37, .simd = TUFA_SIMD_BEST},
    };
    outcome first = {};
    for (int i = 0; i < COUNT_OF(variants); i++) {
        tufa_context *context = test_context_with(variants[i]);
        rig rig = rig_make(context, &problem);
        for (tufa_method method = TUFA_METHOD_FUSED; method <= TUFA_METHOD_ONE_STEP; method++) {
            rig_start(&rig, method);
            ASSERT_OK(context, tufa_sweep_run(rig.sweep, &trial_params, spec.steps));
            if (!first.values)
                first = rig_outcome(&rig);
            rig_assert_outcome(&rig, &first, 0);
        }
        rig_free(&rig);
        tufa_context_destroy(context);
    }
    free(first.values);
    problem_free(&problem);
}
