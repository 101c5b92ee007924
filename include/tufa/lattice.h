/* A lattice steps any lattice Boltzmann model with one copy of its populations. A step is: collide in each
 * cell, apply the boundary rule, and move each population along its velocity. One that would leave the
 * lattice's cells bounces back. See docs/lattices.md. */
#ifndef TUFA_LATTICE_H
#define TUFA_LATTICE_H

#include <tufa/pointwise.h>
#include <tufa/sweep.h>
#include <tufa/velocities.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_LATTICE_BOUNDARIES = 255,
};

typedef struct tufa_lattice tufa_lattice;

/* A place whose links the boundary rule sees. No place may be named twice. */
typedef struct {
    tufa_place place;
    int label; /* for TUFA_AT_REGION, whose cells are not stepped */
    /* Populations come back as from a mirror, to the next cell along the boundary. Where that cell is
     * missing, the link belongs to whatever is there. */
    bool mirror;
    /* A link into the corner between places belongs to the highest. Any wall goes before a mirror face. */
    uint8_t priority;
} tufa_lattice_boundary;

/* A link from a cell to a boundary. */
typedef struct {
    tufa_point cell;
    int direction, boundary;
} tufa_link;

/* Zero in any member but the first two selects its default. */
typedef struct {
    const tufa_velocity_set *velocities;
    const tufa_pointwise *collision;           /* a component for each direction */
    tufa_field *coefficients[TUFA_MAX_FIELDS]; /* the collision's, of any type; read afresh in each step */
    /* Of the populations: TUFA_F32, TUFA_F64 or TUFA_F16. Callbacks see halves as floats, and steps round
     * them with tufa_half_dither. */
    tufa_type type;

    const tufa_lattice_boundary *boundaries; /* one that matches no link is an error */
    int boundary_count;
    tufa_field *labels; /* one TUFA_U8 a cell, for TUFA_AT_REGION; read once */

    /* Runs after the collision, and replaces what leaves along links to boundaries by what is to come back.
     * It may see cells without such links too. It takes the collision's parameters, and two coefficients a
     * direction: see tufa_link_end_of and tufa_link_value_of. By default nothing is replaced. */
    const tufa_pointwise *rule;
    /* Gives each link the value that the rule sees; by default 0. Called once a link, on this thread. */
    double (*link_value)(const tufa_link *link, void *user);
    void *link_value_user;
} tufa_lattice_options;

/* What a boundary took from the cells in a step. */
typedef struct {
    double mass;        /* the sum over its links of leaving - returning */
    double momentum[3]; /* and of velocity * (leaving + returning), which is meaningless for a mirror */
} tufa_exchange;

/* The default options for a model. */
tufa_lattice_options tufa_lattice_defaults(const tufa_velocity_set *velocities,
                                           const tufa_pointwise *collision);

/* Creates a lattice whose populations are 0. */
tufa_status tufa_lattice_create(tufa_grid *grid, const tufa_lattice_options *options, tufa_lattice **lattice);

/* Frees the lattice. */
void tufa_lattice_destroy(tufa_lattice *lattice);

/* Takes steps; the result does not depend on how they are split among calls. A cancelled run stops after a
 * whole step. TUFA_DIVERGED names the step that first wrote NaN or infinity: the populations are then lost,
 * and the lattice refuses to run or be read until tufa_lattice_clear. */
tufa_status tufa_lattice_run(tufa_lattice *lattice, const void *params, int64_t steps);

/* The number of the next step, counted from 0. After TUFA_DIVERGED, that of the step at fault. */
int64_t tufa_lattice_step(const tufa_lattice *lattice);

/* Sets the populations and the step's number to 0. */
tufa_status tufa_lattice_clear(tufa_lattice *lattice);

/* Runs a callback once in each stepped cell, with the populations as its values. `inputs` holds its
 * coefficients, and ends with NULL. Writing NaN or infinity counts as diverging in the next step. */
tufa_status tufa_lattice_write(tufa_lattice *lattice, const tufa_pointwise *callback, const void *params,
                               tufa_field *const *inputs);

/* The same, with the populations as its coefficients, and a float or double field as its values. */
tufa_status tufa_lattice_read(tufa_lattice *lattice, const tufa_pointwise *callback, const void *params,
                              tufa_field *output);

/* Lends the populations as the next collision will see them, to read or change until the next run. */
tufa_status tufa_lattice_populations(tufa_lattice *lattice, tufa_field **populations);

/* What a boundary took in the last step; zeros if there was none. */
tufa_status tufa_lattice_exchange(tufa_lattice *lattice, int boundary, tufa_exchange *exchange);

/* Compiles a model's GPU code for a compute capability, as tufa_stencil_compile does. Of the options it reads
 * the velocities, the callbacks and the type. */
tufa_status tufa_lattice_compile(tufa_context *context, const tufa_lattice_options *options,
                                 int compute_capability);

TUFA_END_DECLS

#endif
