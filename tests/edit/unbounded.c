/* The rest of the library on an unbounded grid, against the same cells in a box. */
#include <math.h>
#include <stdio.h>

#include <tufa/flow.h>
#include <tufa/save.h>
#include <tufa/stencils/heat.h>

#include "scene.h"
#include "stencils/operators.h"

typedef struct {
    scene scene;
    tufa_context *context;
    tufa_grid *grids[2]; /* in the scene's box, and unbounded */
    tufa_field *fields[2];
    double *values;
} twins;

static twins twins_make(tufa_context *context, const scene_spec *spec)
{
    twins made = {scene_make(spec), .context = context};
    made.values = scene_random_values(&made.scene, TUFA_F64, 1, 1);
    made.grids[0] = scene_grid(&made.scene, context);
    const tufa_grid_options options = {made.scene.options.dims, .unbounded = true};
    ASSERT_OK(context, tufa_grid_from_points(context, &options, nullptr, 0, &made.grids[1]));
    ASSERT_OK(context, tufa_grid_unite(made.grids[1], made.grids[0]));
    for (int i = 0; i < 2; i++)
        made.fields[i] = scene_field(&made.scene, made.grids[i], TUFA_F64, 1, made.values);
    return made;
}

static void twins_free(twins *twins)
{
    for (int i = 0; i < 2; i++) {
        tufa_field_destroy(twins->fields[i]);
        tufa_grid_destroy(twins->grids[i]);
    }
    free(twins->values);
    scene_free(&twins->scene);
}

static void assert_alike(const twins *twins, double tolerance)
{
    scene_read(&twins->scene, twins->fields[0], twins->values);
    scene_assert_field(&twins->scene, twins->fields[1], twins->values, tolerance);
}

static void assert_same_files(const test_path paths[2])
{
    FILE *first = fopen(paths[0].text, "rb"), *second = fopen(paths[1].text, "rb");
    cr_assert(first && second);
    for (int byte = 0; byte != EOF;) {
        byte = fgetc(first);
        if (byte != fgetc(second))
            cr_assert_fail("%s differs", paths[1].text);
    }
    fclose(first);
    fclose(second);
}

static void compare_files(const twins *twins)
{
    const test_path arrays[2] = {scratch_path("a.npy"), scratch_path("b.npy")};
    const test_path pictures[2] = {scratch_path("a.png"), scratch_path("b.png")};
    tufa_slice slice = tufa_slice_defaults();
    slice.zoom = 1;
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(twins->context, tufa_field_save_npy(twins->fields[i], arrays[i].text));
        ASSERT_OK(twins->context, tufa_field_save_png(twins->fields[i], pictures[i].text, &slice, nullptr));
    }
    assert_same_files(arrays);
    assert_same_files(pictures);
}

static void compare_solvers(const twins *twins)
{
    tufa_context *context = twins->context;
    tufa_solve_result results[2];
    tufa_components *components[2];
    double norms[2];
    for (int i = 0; i < 2; i++) {
        tufa_diffusion *diffusion;
        ASSERT_OK(context, tufa_diffusion_create(twins->grids[i], nullptr, &diffusion));
        ASSERT_OK(context, tufa_diffusion_step(diffusion, twins->fields[i], nullptr, 1000,
                                               TUFA_BACKWARD_EULER, nullptr, &results[i]));
        tufa_diffusion_destroy(diffusion);
        ASSERT_OK(context, tufa_components_find(twins->grids[i], &components[i]));
        ASSERT_OK(context, tufa_field_norm(twins->fields[i], TUFA_NORM_2, &norms[i]));
    }
    assert_alike(twins, 1e-7);
    cr_assert_leq(results[1].iterations, results[0].iterations + 3, "%d against %d on %s",
                  results[1].iterations, results[0].iterations, twins->scene.name);
    cr_assert_float_eq(norms[0], norms[1], 1e-6);
    cr_assert_eq(components[0]->count, components[1]->count);
    tufa_components_destroy(components[0]);
    tufa_components_destroy(components[1]);
}

static void compare_sweeps(const twins *twins)
{
    tufa_context *context = twins->context;
    const tufa_heat_params params = {0.125};
    scene_read(&twins->scene, twins->fields[0], twins->values);
    const tufa_dense array = scene_array(&twins->scene, twins->values, TUFA_F64, 1);
    ASSERT_OK(context, tufa_field_import(twins->fields[1], 0, &array));
    for (int i = 0; i < 2; i++) {
        tufa_sweep *sweep;
        const tufa_sweep_options options = tufa_sweep_defaults(twins->fields[i]);
        ASSERT_OK(context, tufa_sweep_create(twins->grids[i], &tufa_heat, &options, &sweep));
        ASSERT_OK(context, tufa_sweep_run(sweep, &params, 9));
        tufa_sweep_destroy(sweep);
    }
    assert_alike(twins, 0);
}

static void compare_krylov(const twins *twins)
{
    tufa_context *context = twins->context;
    const transport_params params = {.diffusion = 1, .decay = 1};
    for (int i = 0; i < 2; i++) {
        tufa_krylov *krylov;
        tufa_field *k = scene_field(&twins->scene, twins->grids[i], TUFA_F64, 1, twins->values);
        ASSERT_OK(context, tufa_krylov_create(twins->grids[i], &transport, TUFA_F64,
                                              &(tufa_krylov_options){.coefficients = {k}}, &krylov));
        ASSERT_OK(context, tufa_krylov_solve(krylov, &params, twins->fields[i], k, nullptr, nullptr));
        ASSERT_FAILS(context, tufa_grid_erode(twins->grids[i], (tufa_reach){}), TUFA_INVALID, "frozen");
        tufa_krylov_destroy(krylov);
        tufa_field_destroy(k);
    }
    assert_alike(twins, 1e-7);
}

static void compare_flows(const twins *twins)
{
    tufa_context *context = twins->context;
    for (int i = 0; i < 2; i++) {
        tufa_flow *flow;
        ASSERT_OK(context, tufa_flow_create(twins->grids[i], &(tufa_flow_options){.force = {1e-3}}, &flow));
        ASSERT_OK(context, tufa_flow_run(flow, 5));
        ASSERT_OK(context, tufa_flow_measure(flow, TUFA_FLUID_PRESSURE, twins->fields[i]));
        ASSERT_FAILS(context, tufa_grid_erode(twins->grids[i], (tufa_reach){}), TUFA_INVALID, "frozen");
        tufa_flow_destroy(flow);
    }
    assert_alike(twins, 0);
}

BACKEND_TEST(edit, files_sweeps_solvers_and_flows_serve_unbounded_grids)
{
    static const scene_spec scenes[] = {
        {{31, 22, 19}, NEARLY_FULL, .origin = {-19, -3, -5000000}},
        {{70, 45}, NEARLY_FULL, .origin = {-500000000, 400000001}},
        {{60, 50, 1}, NEARLY_FULL, .origin = {-30, -20, -1}},
    };
    tufa_context *context = test_context(backend);
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        twins twins = twins_make(context, &scenes[i]);
        compare_files(&twins);
        compare_sweeps(&twins);
        compare_solvers(&twins);
        if (i == 0) {
            compare_krylov(&twins);
            compare_flows(&twins);
        }
        twins_free(&twins);
    }
    cr_assert_lt(tufa_memory_query(context, tufa_context_space(context)).total.peak, 32 << 20);
    tufa_context_destroy(context);
}

BACKEND_TEST(edit, unbounded_grids_hold_particles_no_cells_or_cells_far_apart)
{
    enum {
        FAR = 8000000
    };
    tufa_context *context = test_context(backend);
    const double positions[2][3] = {{-FAR, -FAR, 0.25}, {FAR, FAR, FAR}};
    tufa_particles *particles;
    tufa_grid *grid;
    tufa_field *field;
    tufa_sweep *sweep;
    tufa_field_summary summary;
    ASSERT_OK(context, tufa_particles_create(context, 3, TUFA_F64, 2, &particles));
    ASSERT_OK(context, tufa_particles_write(particles, TUFA_POSITION, positions, nullptr));
    ASSERT_OK(context,
              tufa_grid_from_particles(particles, nullptr, &(tufa_grid_options){.unbounded = true}, &grid));
    ASSERT_OK(context, tufa_field_create(grid, TUFA_F64, 1, &field));
    ASSERT_OK(context, tufa_sweep_create(grid, &tufa_heat, &(tufa_sweep_options){.fields = {field}}, &sweep));
    ASSERT_OK(context, tufa_grid_dilate(grid, (tufa_reach){TUFA_BOX, 3}));
    cr_assert_eq(tufa_grid_active_count(grid), 2 * 8 * 8 * 8);
    ASSERT_OK(context, tufa_particles_deposit(particles, TUFA_MASS, field, nullptr));
    ASSERT_OK(context, tufa_sweep_run(sweep, &(tufa_heat_params){0.125}, 9));
    ASSERT_OK(context, tufa_field_summarize(field, 0, &summary));
    cr_assert(fabs(summary.sum - 2) < 1e-12 && summary.min > 0);

    const test_path array = scratch_path("a.npy"), picture = scratch_path("a.png");
    ASSERT_FAILS(context, tufa_field_save_npy(field, array.text), TUFA_INVALID, "2^40");
    ASSERT_FAILS(context, tufa_field_save_png(field, picture.text, nullptr, nullptr), TUFA_INVALID, "pixels");
    ASSERT_FAILS(context, tufa_grid_add_box(grid, &tufa_grid_topology(grid)->box), TUFA_OUT_OF_MEMORY, "");
    ASSERT_OK(context,
              tufa_grid_add_cells(grid, &(tufa_point){{TUFA_MAX_EXTENT_3D / 2 - 1}}, 1, TUFA_HOST_MEMORY));
    ASSERT_FAILS(context, tufa_grid_dilate(grid, (tufa_reach){TUFA_STAR, 1}), TUFA_INVALID, "limit");

    ASSERT_OK(context, tufa_grid_subtract(grid, grid));
    ASSERT_OK(context, tufa_field_save_npy(field, array.text));
    ASSERT_OK(context, tufa_field_save_png(field, picture.text, nullptr, nullptr));
    tufa_sweep_destroy(sweep);
    tufa_field_destroy(field);
    tufa_grid_destroy(grid);
    tufa_particles_destroy(particles);
    tufa_context_destroy(context);
}
