/* A diffusion solver's insides. Its equation is divided by its largest face conductance, so floats hold it.
 */
#ifndef TF_DIFFUSION_H
#define TF_DIFFUSION_H

#include <tufa/diffusion.h>

#include "grid/grid.h"
#include "solve/multigrid.h"

TUFA_BEGIN_DECLS

enum {
    TF_MOST_SUMS = 3, /* that one pass over the nodes takes */
};

/* One component of a field, for elements to read. */
typedef struct {
    char *data; /* NULL if there is none */
    tufa_type type;
} tf_values;

/* Everything that the equation says by label or by boundary code. */
typedef struct {
    double k_by_label[256]; /* over the largest k */
    tufa_condition conditions[TUFA_CODE_COUNT_];
    double values[TUFA_CODE_COUNT_];
    bool is_region[256];
} tf_tables;

/* The equation on the grid. */
typedef struct {
    tufa_topology topology;
    const tf_tables *tables;
    const uint8_t *labels;
    tf_values k, c;
    bool k_varies, has_regions;
    double largest_flux;
    double axis_weights[3], spacing[3];
    double scale;   /* what the equation was multiplied by */
    int32_t *nodes; /* each slot's node, its code if it lies in a region, or TF_NO_NODE */
} tf_medium;

/* The connected parts in which nothing fixes u. */
typedef struct {
    bool known;
    int32_t count;
    int32_t *parts; /* each node's, or TF_NO_NODE */
    double *sizes, *means;
} tf_floating;

struct tufa_diffusion {
    tufa_context *context;
    tufa_grid *grid;
    tufa_field *labels, *k_by_cell;
    double c;
    tf_medium medium;
    tf_multigrid multigrid;
    tf_floating floating;

    double *inflow;  /* through faces of fixed flux; NULL if there are none */
    double *sources; /* the right-hand side, allocated when first needed */
    double *x;       /* the solution; the ghosts hold the fixed values */
    float *direction;
    double *partials;
};

/* When to stop iterating. */
typedef struct {
    double tolerance;
    int max_iterations;
    double reduction; /* if not 0, the error must also fall to this share of the guess's */
    bool of_energy;   /* the tolerance is for x's energy, which then has no sources; otherwise for x */
} tf_goal;

typedef struct {
    int iterations;
    double error; /* relative, and estimated */
    double energy;
} tf_progress;

TUFA_INLINE tf_values tf_values_of(const tufa_field *field)
{
    const tf_values values = {field ? (char *)field->data : nullptr, field ? field->type : TUFA_F32};
    return values;
}

TUFA_INLINE double tf_values_load(tf_values values, int64_t slot)
{
    return tufa_value_load(values.data + slot * tufa_type_size(values.type), values.type);
}

TUFA_INLINE void tf_values_store(tf_values values, int64_t slot, double value)
{
    tufa_value_store(values.data + slot * tufa_type_size(values.type), values.type, value);
}

/* medium.c: points the medium at its fields' values as they are now. */
tufa_status tf_diffusion_read_fields(tufa_diffusion *diffusion);

/* diffusion.c: checks a user's tolerance and limit, in which 0 selects the default. */
tufa_status tf_goal_init(tufa_context *context, double tolerance, double default_tolerance,
                         int max_iterations, tf_goal *goal);

/* graph.c: numbers the medium's nodes, and builds the first level and the inflow. */
tufa_status tf_diffusion_build_graph(tufa_diffusion *diffusion, tf_level_geometry *geometry);

/* graph.c: writes x's flux, times a factor. Along `held_axis`, unless it is -1, regions are end layers, and
 * pass on the flux through their inner face. */
tufa_status tf_diffusion_write_flux(tufa_diffusion *diffusion, double factor, int held_axis,
                                    tufa_field *flux);

/* iterate.c: improves x by preconditioned conjugate gradients. `sources` may be NULL. */
tufa_status tf_diffusion_iterate(tufa_diffusion *diffusion, const double *sources, const tf_goal *goal,
                                 tf_progress *progress);

/* diffusion.c: sets u to keep * u + factor * x. */
tufa_status tf_diffusion_export(tufa_diffusion *diffusion, double keep, double factor, tufa_field *u);

/* floating.c: finds the floating parts, once. Before a steady solve, balances each floating part's sources
 * and notes its mean; after, restores that. */
tufa_status tf_floating_find(tufa_diffusion *diffusion);
tufa_status tf_floating_prepare(tufa_diffusion *diffusion, double *sources);
tufa_status tf_floating_restore(tufa_diffusion *diffusion);
void tf_floating_free(tufa_context *context, tf_floating *floating);

TUFA_END_DECLS

#endif
