/* A level set with all that it stands on, for the tests. */
#ifndef TESTS_FRONTS_SURFACE_H
#define TESTS_FRONTS_SURFACE_H

#include "../support.h"

typedef struct {
    tufa_context *context;
    tufa_field *phi;
    tufa_level_set *set;
} surface;

/* Options for a square or a cube. */
tufa_grid_options cube_of(int dims, int32_t edge, bool periodic);

surface surface_of_ball(tufa_context *context, tufa_grid_options grid, tufa_type type, tufa_ball ball,
                        tufa_level_set_options options);

/* A double field of any function, on every cell of the box. */
tufa_field *tabulate(tufa_context *context, tufa_grid_options grid, tufa_distance_fn function,
                     const void *user);

/* Takes over the field. */
surface surface_of_field(tufa_field *phi, tufa_level_set_options options);

void surface_free(surface *front);

void surface_advance(const surface *front, double duration);
tufa_level_set_size surface_size(const surface *front);

/* The greatest difference from a function, over the cells where that is within `width` of zero. Ends the test
 * if one of them is not in the band. */
double surface_error(const surface *front, tufa_box box, tufa_distance_fn exact, const void *user,
                     double width);

#endif
