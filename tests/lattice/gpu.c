/* What only concerns the GPU: compiling for it, offsets past 2^32, and compute-sanitizer's cases. */
#include "lattice/twin.h"

static tufa_status compile(tufa_context *context, const lattice_model *model, tufa_type type)
{
    tufa_lattice_options options = tufa_lattice_defaults(model->velocities, model->collision);
    options.rule = model->rule;
    options.type = type;
    return tufa_lattice_compile(context, &options, 90);
}

Test(lattice_toolkit, a_users_model_compiles_for_compute_capability_90)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
#ifdef TESTS_HAVE_CUDA
    ASSERT_OK(context, compile(context, &model_d1q3, TUFA_F64));
    ASSERT_OK(context, compile(context, &model_d2q9, TUFA_F32));
    ASSERT_OK(context, compile(context, &model_d3q19, TUFA_F16));
#else
    ASSERT_FAILS(context, compile(context, &model_d2q9, TUFA_F32), TUFA_UNSUPPORTED, "CUDA");
#endif
    tufa_context_destroy(context);
}

static tufa_dense one_cell(float *value, int32_t x, int32_t y, int32_t z)
{
    return tufa_dense_make(value, &(tufa_dense_format){.box = {{x, y, z}, {x + 1, y + 1, z + 1}}});
}

Test(cuda_lattice_large, components_times_cells_pass_2_32)
{
    enum {
        N = 552,
        LAST = 26 /* which moves along (-1, 1, 1) */
    };
    tufa_context *context = test_context(TUFA_BACKEND_CUDA);
    skip_without_memory(context, 12);
    const tufa_box box = tufa_box_of_size(N, N, N);
    cr_assert_gt(LAST * tufa_box_volume(&box), UINT32_MAX);
    tufa_grid *grid = nullptr;
    tufa_lattice *lattice = nullptr;
    tufa_field *populations = nullptr;
    tufa_lattice_options options = tufa_lattice_defaults(&tufa_d3q27, &stir27);
    options.type = TUFA_F16;
    ASSERT_OK(context, tufa_grid_from_boxes(context, nullptr, &box, 1, &grid));
    ASSERT_OK(context, tufa_field_create(grid, TUFA_U8, 2, &options.coefficients[0]));
    ASSERT_OK(context, tufa_lattice_create(grid, &options, &lattice));

    /* A mark comes from a block amid full ones to the far corner, and there bounces back. */
    float mark = 100;
    const tufa_dense start = one_cell(&mark, N - 2, N - 13, N - 13),
                     end = one_cell(&mark, N - 14, N - 1, N - 1);
    ASSERT_OK(context, tufa_lattice_populations(lattice, &populations));
    ASSERT_OK(context, tufa_field_fill(populations, LAST, 1));
    ASSERT_OK(context, tufa_field_fill(populations, LAST - 1, 1));
    ASSERT_OK(context, tufa_field_import(populations, LAST, &start));
    ASSERT_OK(context, tufa_lattice_run(lattice, &(stir_params){.keep = 1}, 13));
    ASSERT_OK(context, tufa_lattice_populations(lattice, &populations));
    mark = 0;
    ASSERT_OK(context, tufa_field_export(populations, LAST - 1, &end, 0));
    cr_assert_eq(mark, 100);
    for (int direction = 0; direction <= LAST; direction++) {
        tufa_field_summary summary;
        ASSERT_OK(context, tufa_field_summarize(populations, direction, &summary));
        cr_assert_eq(summary.sum,
                     (direction >= LAST - 1) * tufa_box_volume(&box) + 99 * (direction == LAST - 1));
    }
    tufa_lattice_destroy(lattice);
    tufa_field_destroy(options.coefficients[0]);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
}

static void sanitize(const lattice_spec *spec, const scene_spec *scene)
{
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
    twin_trial(context, spec, scene);
    tufa_context_destroy(context);
}

Test(cuda_sanitize, lattice_of_full_and_ragged_blocks)
{
    sanitize(&(lattice_spec){&model_d3q19, .type = TUFA_F16},
             &(scene_spec){{43, 32, 32}, NEARLY_FULL, .periodic = "xy"});
}

Test(cuda_sanitize, lattice_with_rules_mirrors_and_regions)
{
    const lattice_spec spec = {&model_d2q9, TUFA_F32, .with_rule = true, .boundary_count = 3,
                               .boundaries = {{.place = TUFA_AT_INACTIVE},
                                              {TUFA_AT_Y_LOW, .mirror = true},
                                              {TUFA_AT_REGION, .label = LABEL_BRICK}}};
    sanitize(&spec, &(scene_spec){{150, 70}, NEARLY_FULL, .periodic = "x"});
}
