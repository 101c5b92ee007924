/* A moving surface, as the zeros of a function phi that is negative inside it. See docs/fronts.md.
 *
 *   dphi/dt + u . grad phi + (a - b kappa) |grad phi| = 0,   kappa = div(grad phi / |grad phi|)
 *
 * Lengths are in cells. The grid holds only a band around the surface, and is edited as that moves. */
#ifndef TUFA_LEVEL_SET_H
#define TUFA_LEVEL_SET_H

#include <tufa/field.h>

TUFA_BEGIN_DECLS

typedef struct tufa_level_set tufa_level_set;

/* The signed distance from a point to a surface, negative inside. It may fall short of the true distance, as
 * the least of several shapes' does, but never exceed it. */
typedef double (*tufa_distance_fn)(const double point[3], const void *user);

/* A ball, or in 2D a disc. */
typedef struct {
    double centre[3], radius;
} tufa_ball;

/* Writes the velocity at a time into all cells of a field: by a sweep, an import or an accessor. */
typedef tufa_status (*tufa_velocity_fn)(tufa_field *velocity, double time, void *user);

/* The built-in velocity is the sum of these. All zeros leave it out. */
typedef struct {
    double translation[3];
    double rotation[3], centre[3]; /* an angular velocity, and a point on its axis */
    double deformation;            /* the edge of the cube, from cell 0, that Enright's flow stirs */
} tufa_level_set_flow;

/* Zero in any member selects its default. */
typedef struct {
    /* u comes from `flow`, or else from either or both of the next two. */
    tufa_level_set_flow flow;
    tufa_field *velocity;          /* 3 components on phi's grid. New cells copy the nearest old one */
    tufa_velocity_fn set_velocity; /* called whenever the band has changed */
    void *user;
    /* Calls set_velocity before every stage too, for a velocity that changes with time. This is a bound on
     * |u| + |v| + |w| at all times. */
    double unsteady_bound;
    double reversal; /* T: u is multiplied by cos(pi t / T), so that by time T it has undone its work */

    double normal_speed; /* a, outward */
    double curvature;    /* b, which is not negative */

    double cfl;       /* the time step as a share of the stable one: up to 1, and by default 0.9 */
    bool is_distance; /* phi starts as a true distance, which spares some hundred passes over it */
    bool fixed_grid;  /* neither edits nor redistances, so that phi may be any function */
} tufa_level_set_options;

typedef struct {
    double time;
    int64_t steps, band_updates;
    double cell_steps; /* the band's cells, summed over the steps */
    bool vanished;     /* no surface is left, and steps do nothing */
    /* Seconds so far. Keeping the band is its edits, the sweeps' replanning, and the velocity on it. */
    double stepping_seconds, redistancing_seconds, band_seconds;
} tufa_level_set_state;

/* In 2D these are an area and a length. Cell i spans i - 1/2 to i + 1/2, and only the grid's box counts. */
typedef struct {
    double volume, area;
} tufa_level_set_size;

/* A tufa_distance_fn, for a tufa_ball. */
double tufa_ball_distance(const double point[3], const void *ball);

/* Makes a grid of the cells near a surface, and phi on it: the work follows the surface, not the box. The
 * options give a box, or say `unbounded`. tufa_field_grid gives the grid, which lasts as long as phi. */
tufa_status tufa_level_set_sample(tufa_context *context, const tufa_grid_options *options, tufa_type type,
                                  tufa_distance_fn distance, const void *user, tufa_field **phi);

/* Takes charge of phi's grid, and makes phi a distance within a band. phi is a float or double field of one
 * component, whose cells include those on both sides of the surface. `options` may be NULL. */
tufa_status tufa_level_set_create(tufa_field *phi, const tufa_level_set_options *options,
                                  tufa_level_set **level_set);

/* Frees the level set. phi keeps its values. */
void tufa_level_set_destroy(tufa_level_set *level_set);

/* Advances by a time in stable steps, or by `most_steps` if that is above 0 and comes first; the time may
 * then be infinite. If that fails or is cancelled, phi stands after a whole step, and the state says when
 * that is. */
tufa_status tufa_level_set_advance(tufa_level_set *level_set, double duration, int64_t most_steps);

/* Makes phi a distance again, and centres the band on the surface, which stays where it is. Advancing does
 * so as needed; call this after changing phi yourself. */
tufa_status tufa_level_set_redistance(tufa_level_set *level_set);

/* How far it has come. */
tufa_level_set_state tufa_level_set_query(const tufa_level_set *level_set);

/* The volume where phi is negative, and the surface's area, to second order. */
tufa_status tufa_level_set_measure(tufa_level_set *level_set, tufa_level_set_size *size);

/* Compiles a level set's GPU code for a compute capability, as tufa_stencil_compile does. */
tufa_status tufa_level_set_compile(tufa_context *context, tufa_type type, int dims, int compute_capability);

TUFA_END_DECLS

#endif
