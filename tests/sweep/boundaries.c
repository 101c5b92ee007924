/* Every place and condition, against the dense loop. */
#include <math.h>

#include "sweep/rig.h"
#include "sweep/trial.h"

#define EVERY_FACE                                                                                    \
    {TUFA_AT_X_LOW, TUFA_FIXED_VALUE, .value = 2}, {TUFA_AT_X_HIGH, TUFA_FIXED_WALL, .value = 3},     \
        {TUFA_AT_Y_LOW, TUFA_FIXED_WALL, .value = 1}, {TUFA_AT_Y_HIGH, TUFA_FIXED_VALUE, .value = 4}, \
        {TUFA_AT_Z_LOW, TUFA_ZERO_FLUX, .value = 9}, {TUFA_AT_Z_HIGH, TUFA_FIXED_VALUE, .value = 5},

TRIAL(boundaries, inactive_cells_and_faces, plain_3d, &real_star1, TUFA_F32, .steps = 9,
      .boundaries = {{TUFA_AT_INACTIVE, TUFA_FIXED_WALL, .value = -1}, EVERY_FACE})

TRIAL(boundaries, corners_belong_to_the_first_face, plain_3d, &integer_box2, TUFA_I32, .steps = 5,
      .boundaries = {{TUFA_AT_INACTIVE, TUFA_FIXED_VALUE, .value = -7}, EVERY_FACE})

TRIAL(boundaries, far_past_the_faces_in_1d, plain_1d, &integer_star4, TUFA_U8, .steps = 5,
      .boundaries = {EVERY_FACE})

TRIAL(boundaries, the_later_one_counts_for_each_component, plain_2d, &real_four_components, TUFA_F32,
      .steps = 7, .split = 2,
      .boundaries = {
          {TUFA_AT_INACTIVE, TUFA_FIXED_VALUE, .value = 2},
          {TUFA_AT_INACTIVE, TUFA_FIXED_WALL, .value = 3, .components = 0x6},
          {TUFA_AT_INACTIVE, TUFA_ZERO_FLUX, .components = 0x4},
          {TUFA_AT_X_LOW, TUFA_FIXED_VALUE, .value = 4, .components = 0x1},
          {TUFA_AT_Y_HIGH, TUFA_FIXED_VALUE, .value = 5, .components = 0x8},
          {TUFA_AT_Y_HIGH, TUFA_FIXED_WALL, .value = 1, .components = 0x9},
      })

TRIAL(regions, hold_their_values_across_seams, seamed_3d, &integer_survey, TUFA_U8, .steps = 9,
      .coefficient_types = {TUFA_U8},
      .boundaries = {
          {TUFA_AT_REGION, TUFA_FIXED_VALUE, .value = 200, .label = SPECKS},
          {TUFA_AT_REGION, TUFA_FIXED_WALL, .value = 100, .components = 0x2, .label = SLAB},
          {TUFA_AT_Z_LOW, TUFA_FIXED_VALUE, .value = 30},
      })

TRIAL(regions, insulate_or_heat_in_2d, plain_2d, &real_star2, TUFA_F64, .steps = 7,
      .boundaries = {
          {TUFA_AT_REGION, TUFA_ZERO_FLUX, .label = SPECKS},
          {TUFA_AT_REGION, TUFA_FIXED_VALUE, .value = 2, .label = SLAB},
      })

static void assert_refused(const scene_spec *scene_spec, tufa_context *context, tufa_boundary boundary)
{
    const problem_spec spec = {&real_star1, .boundaries = {{TUFA_AT_REGION, .label = 0}}};
    problem problem = problem_make(&spec, scene_spec);
    rig rig = rig_make(context, &problem);
    tufa_sweep_options options = rig.options;
    options.fields[0] = scene_field(&problem.scene, rig.grid, TUFA_F32, 1, problem.initial);

    /* The good boundary before it must not have been applied. */
    const tufa_boundary both[] = {{TUFA_AT_REGION, TUFA_FIXED_VALUE, .value = 9, .label = SPECKS}, boundary};
    options.boundaries = both;
    options.boundary_count = COUNT_OF(both);
    const tufa_status status = tufa_sweep_create(rig.grid, spec.stencil, &options, &rig.sweep);
    cr_expect_eq(status, TUFA_INVALID, "place %d, condition %d, value %g, label %d on %s", boundary.place,
                 boundary.condition, boundary.value, boundary.label, problem.scene.name);
    scene_assert_field(&problem.scene, options.fields[0], problem.initial, 0);

    tufa_field_destroy(options.fields[0]);
    rig_free(&rig);
    problem_free(&problem);
}

BACKEND_TEST(boundaries, one_that_matches_no_cell_or_makes_no_sense_is_refused)
{
    tufa_context *context = test_context(backend);
    const scene_spec full = {{40, 40}, FULL, .periodic = "y"};
    const tufa_boundary refused[] = {
        {TUFA_AT_INACTIVE, TUFA_FIXED_VALUE, .value = 1},     {TUFA_AT_Y_LOW, TUFA_FIXED_VALUE, .value = 1},
        {TUFA_AT_Z_HIGH, TUFA_FIXED_VALUE, .value = 1},       {TUFA_AT_REGION, TUFA_FIXED_VALUE, .label = 99},
        {TUFA_AT_REGION, TUFA_FIXED_VALUE, .label = 256},     {TUFA_AT_REGION, TUFA_FIXED_VALUE, .label = -1},
        {TUFA_AT_X_LOW, TUFA_FIXED_VALUE, .components = 0x2}, {TUFA_AT_X_LOW, TUFA_FIXED_VALUE, .value = NAN},
        {TUFA_AT_X_LOW, .condition = (tufa_condition)9},      {.place = (tufa_place)99},
    };
    for (int i = 0; i < COUNT_OF(refused); i++)
        assert_refused(&full, context, refused[i]);
    tufa_context_destroy(context);
}

BACKEND_TEST(boundaries, a_face_that_no_cell_reaches_is_refused)
{
    tufa_context *context = test_context(backend);
    const tufa_grid_options wider = {.box = tufa_box_of_size(30, 20, 20)};
    const tufa_box cells = tufa_box_of_size(20, 20, 20);
    tufa_grid *grid = nullptr;
    tufa_field *field = nullptr;
    ASSERT_OK(context, tufa_grid_from_boxes(context, &wider, &cells, 1, &grid));
    ASSERT_OK(context, tufa_field_create(grid, TUFA_F32, 1, &field));

    const tufa_boundary far_face = {TUFA_AT_X_HIGH, TUFA_FIXED_VALUE, .value = 1};
    const tufa_sweep_options options = {.fields = {field}, .boundaries = &far_face, .boundary_count = 1};
    tufa_sweep *sweep = nullptr;
    ASSERT_FAILS(context, tufa_sweep_create(grid, &tufa_heat, &options, &sweep), TUFA_INVALID, "no ");
    tufa_field_destroy(field);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
}
