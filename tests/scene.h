/* A scene is a grid as a plain dense mask: what the tests know to be true, without asking the library. */
#ifndef TESTS_SCENE_H
#define TESTS_SCENE_H

#include "support.h"

typedef enum {
    BLOBS, /* solid regions with hollows: full blocks, ragged ones and absent ones */
    SCATTERED,
    NEARLY_FULL,
    FULL,
    ONE_CELL,
    NO_CELL,
} scene_pattern;

typedef struct {
    int32_t size[3]; /* as many as the scene has dimensions */
    scene_pattern pattern;
    const char *periodic; /* such as "xz" */
    int32_t origin[3];
} scene_spec;

typedef struct {
    tufa_grid_options options;
    int64_t cells;
    uint8_t *active; /* x fastest, as are all arrays that cover a scene */
    char name[96];
} scene;

enum {
    OUTSIDE = -1,
};

/* The same spec always gives the same scene. */
scene scene_make(const scene_spec *spec);
void scene_free(scene *scene);

tufa_point scene_point(const scene *scene, int64_t index);

/* The index of a cell after wrapping, or OUTSIDE. */
int64_t scene_index(const scene *scene, tufa_point cell);

/* The cell (dx, dy, dz) away, not wrapped. Offsets along axes that the scene lacks are ignored. */
tufa_point scene_moved(const scene *scene, tufa_point cell, int dx, int dy, int dz);

bool scene_is_active(const scene *scene, tufa_point cell);
int64_t scene_active_count(const scene *scene);

/* Describes a host array that covers the scene, one component after another. */
tufa_dense scene_array(const scene *scene, const void *data, tufa_type type, int components);

tufa_grid *scene_grid(const scene *scene, tufa_context *context);

/* Seeded values for every cell, one component after another: fractions for real types, else 0 to 250.
 * Every one of them is exact in the type. */
double *scene_random_values(const scene *scene, tufa_type type, int components, uint64_t seed);

/* A new field that holds such an array. */
tufa_field *scene_field(const scene *scene, tufa_grid *grid, tufa_type type, int components,
                        const double *values);

/* Reads a field into such an array, with 0 in inactive cells. */
void scene_read(const scene *scene, const tufa_field *field, double *values);

/* Ends the test at the first active cell that differs by more than the tolerance. */
void scene_assert_close(const scene *scene, int components, const double *actual, const double *expected,
                        double tolerance, const char *what);

/* The same, for a field. */
void scene_assert_field(const scene *scene, const tufa_field *field, const double *expected,
                        double tolerance);

#endif
