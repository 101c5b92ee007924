#include "surface.h"

#include <math.h>
#include <stdlib.h>

tufa_grid_options cube_of(int dims, int32_t edge, bool periodic)
{
    return (tufa_grid_options){.dims = dims,
                               .box = tufa_box_of_size(edge, edge, dims == 3 ? edge : 1),
                               .periodic = {periodic, periodic, periodic && dims == 3}};
}

surface surface_of_field(tufa_field *phi, tufa_level_set_options options)
{
    surface front = {.context = tufa_grid_context(tufa_field_grid(phi)), .phi = phi};
    ASSERT_OK(front.context, tufa_level_set_create(phi, &options, &front.set));
    return front;
}

surface surface_of_ball(tufa_context *context, tufa_grid_options grid, tufa_type type, tufa_ball ball,
                        tufa_level_set_options options)
{
    tufa_field *phi;
    ASSERT_OK(context, tufa_level_set_sample(context, &grid, type, tufa_ball_distance, &ball, &phi));
    return surface_of_field(phi, options);
}

static tufa_dense make_array(tufa_box box)
{
    return tufa_dense_make(test_allocate(tufa_box_volume(&box), sizeof(double)),
                           &(tufa_dense_format){.box = box, .type = TUFA_F64});
}

static double value_at(const tufa_box *box, int64_t index, tufa_distance_fn function, const void *user)
{
    double point[3];
    for (int axis = 0; axis < 3; index /= tufa_box_extent(box, axis++))
        point[axis] = (double)(box->lo[axis] + index % tufa_box_extent(box, axis));
    return function(point, user);
}

tufa_field *tabulate(tufa_context *context, tufa_grid_options grid, tufa_distance_fn function,
                     const void *user)
{
    const tufa_dense array = make_array(grid.box);
    for (int64_t i = 0; i < tufa_box_volume(&grid.box); i++)
        ((double *)array.data)[i] = value_at(&grid.box, i, function, user);
    tufa_grid *whole;
    tufa_field *field;
    ASSERT_OK(context, tufa_grid_from_boxes(context, &grid, &grid.box, 1, &whole));
    ASSERT_OK(context, tufa_field_create(whole, TUFA_F64, 1, &field));
    ASSERT_OK(context, tufa_field_import(field, 0, &array));
    tufa_grid_destroy(whole);
    free(array.data);
    return field;
}

void surface_free(surface *front)
{
    tufa_level_set_destroy(front->set);
    tufa_field_destroy(front->phi);
}

void surface_advance(const surface *front, double duration)
{
    ASSERT_OK(front->context, tufa_level_set_advance(front->set, duration, 0));
    ASSERT_OK(front->context, tufa_grid_validate(tufa_field_grid(front->phi)));
}

tufa_level_set_size surface_size(const surface *front)
{
    tufa_level_set_size size;
    ASSERT_OK(front->context, tufa_level_set_measure(front->set, &size));
    return size;
}

double surface_error(const surface *front, tufa_box box, tufa_distance_fn exact, const void *user,
                     double width)
{
    const tufa_dense array = make_array(box);
    ASSERT_OK(front->context, tufa_field_export(front->phi, 0, &array, INFINITY));
    double worst = -1;
    for (int64_t i = 0; i < tufa_box_volume(&box); i++) {
        const double expected = value_at(&box, i, exact, user);
        if (fabs(expected) <= width)
            worst = fmax(worst, fabs(((double *)array.data)[i] - expected));
    }
    free(array.data);
    cr_assert(worst >= 0 && isfinite(worst), "the band lacks cells near the surface");
    return worst;
}
