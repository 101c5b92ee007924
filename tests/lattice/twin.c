#include "lattice/twin.h"

#include <float.h>
#include <math.h>

twin *twin_prepare(tufa_context *context, const lattice_spec *spec, const scene_spec *scene)
{
    twin *made = test_allocate(1, sizeof *made);
    const plain_lattice *plain = &made->plain;
    made->context = context;
    made->plain = plain_lattice_make(spec, scene);
    made->grid = scene_grid(&plain->scene, context);

    tufa_lattice_options *options = &made->options;
    *options = tufa_lattice_defaults(spec->model->velocities, spec->model->collision);
    options->type = spec->type;
    for (int c = 0; c < 2; c++)
        options->coefficients[c] = scene_field(&plain->scene, made->grid, spec->coefficient_types[c], 1,
                                               plain->coefficients + c * plain->scene.cells);
    options->boundaries = plain->spec.boundaries;
    options->boundary_count = spec->boundary_count;
    options->labels = scene_field(&plain->scene, made->grid, TUFA_U8, 1, plain->labels);
    if (spec->with_rule) {
        options->rule = spec->model->rule;
        options->link_value = plain_link_value;
        options->link_value_user = &made->link_value_calls;
    }
    return made;
}

void twin_replace_collision(twin *twin, const tufa_pointwise *collision)
{
    twin->options.collision = collision;
    for (int c = collision->spec.coefficients; c < TUFA_MAX_FIELDS; c++) {
        tufa_field_destroy(twin->options.coefficients[c]);
        twin->options.coefficients[c] = nullptr;
    }
}

void twin_start(twin *twin)
{
    ASSERT_OK(twin->context, tufa_lattice_create(twin->grid, &twin->options, &twin->lattice));
    twin_import(twin, twin_populations(twin), twin->plain.populations);
}

twin *twin_make(tufa_context *context, const lattice_spec *spec, const scene_spec *scene)
{
    twin *made = twin_prepare(context, spec, scene);
    twin_start(made);
    return made;
}

void twin_free(twin *twin)
{
    tufa_lattice_destroy(twin->lattice);
    for (int c = 0; c < TUFA_MAX_FIELDS; c++)
        tufa_field_destroy(twin->options.coefficients[c]);
    tufa_field_destroy(twin->options.labels);
    tufa_grid_destroy(twin->grid);
    plain_lattice_free(&twin->plain);
    free(twin);
}

tufa_field *twin_populations(const twin *twin)
{
    tufa_field *populations = nullptr;
    ASSERT_OK(twin->context, tufa_lattice_populations(twin->lattice, &populations));
    return populations;
}

void twin_import(const twin *twin, tufa_field *field, const double *values)
{
    const tufa_dense array = scene_array(&twin->plain.scene, values, TUFA_F64, tufa_field_components(field));
    ASSERT_OK(twin->context, tufa_field_import(field, 0, &array));
}

void twin_run(twin *twin, int64_t steps)
{
    ASSERT_OK(twin->context, tufa_lattice_run(twin->lattice, &stirring, steps));
    plain_lattice_run(&twin->plain, steps);
}

void twin_assert_exchanges(const twin *twin)
{
    const plain_lattice *plain = &twin->plain;
    /* Far below the part of any one link. */
    const double tolerance =
        (double)plain->scene.cells * (plain->spec.type == TUFA_F64 ? 1e-12 : FLT_EPSILON);
    for (int b = 0; b < plain->spec.boundary_count; b++) {
        const tufa_exchange *expected = &plain->exchanges[b];
        tufa_exchange actual;
        ASSERT_OK(twin->context, tufa_lattice_exchange(twin->lattice, b, &actual));
        cr_assert(fabs(actual.mass - expected->mass) <= tolerance,
                  "boundary %d on %s took a mass of %.17g, not %.17g", b, plain->scene.name, actual.mass,
                  expected->mass);
        for (int axis = 0; axis < 3 && !plain->spec.boundaries[b].mirror; axis++)
            cr_assert(fabs(actual.momentum[axis] - expected->momentum[axis]) <= tolerance,
                      "boundary %d on %s took a momentum of %.17g along axis %d, not %.17g", b,
                      plain->scene.name, actual.momentum[axis], axis, expected->momentum[axis]);
    }
}

void twin_assert_same(const twin *twin)
{
    cr_assert_eq(tufa_lattice_step(twin->lattice), twin->plain.step);
    scene_assert_field(&twin->plain.scene, twin_populations(twin), twin->plain.populations, 0);
    twin_assert_exchanges(twin);
}

void twin_trial(tufa_context *context, const lattice_spec *spec, const scene_spec *scene)
{
    twin *twin = twin_make(context, spec, scene);
    const int runs[] = {1, 2, 3};
    for (int i = 0; i < COUNT_OF(runs); i++) {
        twin_run(twin, runs[i]);
        twin_assert_same(twin);
    }
    twin_free(twin);
}
