/* Moves values between particles and fields. Each particle stands for a cloud, whose overlap with a cell is
 * that cell's share. Positions wrap on the grid's periodic axes. */
#ifndef TUFA_COUPLING_H
#define TUFA_COUPLING_H

#include <tufa/field.h>
#include <tufa/particles.h>

TUFA_BEGIN_DECLS

typedef enum {
    TUFA_CLOUD_IN_CELL,    /* linear weights, on 2 cells along each axis */
    TUFA_TRIANGULAR_CLOUD, /* TSC: quadratic weights on 3, which give smoother forces */
} tufa_cloud;

/* Zero in any member, or NULL for all, selects the default. */
typedef struct {
    tufa_cloud cloud;
    double origin[3];  /* the low corner of cell (0, 0, 0), whose centre lies half a cell further */
    double spacing[3]; /* a cell's edges; by default 1 */

    /* By default, where a cloud reaches inactive cells or past the box, its active cells share all of it, and
     * a cloud without any is an error that names its particle. With `clip`, missing cells read as 0, and what
     * falls on them is dropped. */
    bool clip;

    int first_component; /* of the field; as many follow as the attribute has */
    double factor;       /* multiplies every value, as 1 / a cell's volume does for a density; by default 1 */
    bool by_mass;        /* so does the particle's mass, for a momentum or a force */
    bool accumulate;     /* adds to the values that it would otherwise replace */
} tufa_coupling;

/* Makes a grid of just the cells that have a share in a cloud. `options` may be NULL; its dimensions are the
 * set's, and periodic axes need a box. */
tufa_status tufa_grid_from_particles(const tufa_particles *particles, const tufa_coupling *coupling,
                                     const tufa_grid_options *options, tufa_grid **grid);

/* Sets each cell of a float or double field to the sum of its shares of an attribute. The sums are taken in
 * integers, so they depend neither on the particles' order nor on the threads. */
tufa_status tufa_particles_deposit(const tufa_particles *particles, tufa_attribute attribute,
                                   tufa_field *field, const tufa_coupling *coupling);

/* Sets an attribute to a field's mean over each cloud. Where a cloud is whole, this is exact for a linear
 * field. Types are converted as tufa_value_store does. */
tufa_status tufa_particles_interpolate(tufa_particles *particles, tufa_attribute attribute,
                                       const tufa_field *field, const tufa_coupling *coupling);

TUFA_END_DECLS

#endif
