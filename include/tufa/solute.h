/* A solute that a flow carries and that diffuses: dc/dt + div(u c) = D laplacian(c). See docs/solute.md.
 *
 * All is in the flow's lattice units, and the concentration in any. <tufa/units.h> converts. */
#ifndef TUFA_SOLUTE_H
#define TUFA_SOLUTE_H

#include <tufa/flow.h>

TUFA_BEGIN_DECLS

typedef struct tufa_solute tufa_solute;

typedef enum {
    TUFA_SOLUTE_CARRIED, /* fluid that enters has the concentration, and nothing diffuses across */
    TUFA_SOLUTE_HELD, /* the boundary itself has it too, so that solute also diffuses across, even at a wall
                       */
} tufa_solute_condition;

/* What has left through a boundary since the solute was created. Both are negative where more has entered. */
typedef struct {
    double amount; /* of solute: concentration times volume */
    double volume; /* of fluid */
} tufa_solute_outflow;

/* Creates a solute in the flow as it is now; it needs the flow no longer. `concentration` is a float or
 * double field of one component on the flow's grid. The solute steps it, and it may be changed between calls.
 * The diffusivity may be 0. Every boundary starts as TUFA_SOLUTE_CARRIED with a concentration of 0. */
tufa_status tufa_solute_create(tufa_flow *flow, tufa_field *concentration, double diffusivity,
                               tufa_solute **solute);

/* Frees the solute. The concentration keeps its values. */
void tufa_solute_destroy(tufa_solute *solute);

/* Sets a boundary's condition from now on. `boundary` counts in the list of the flow's options. */
tufa_status tufa_solute_set_boundary(tufa_solute *solute, int boundary, tufa_solute_condition condition,
                                     double concentration);

/* Takes the velocity anew, from the same flow or from another with the same grid, labels and boundary places.
 */
tufa_status tufa_solute_follow(tufa_solute *solute, tufa_flow *flow);

/* Advances by a time, counted in steps of the flow, which stays as it is. The solute takes stable steps of
 * its own. If that is cancelled or fails, it stands after a whole one, and tufa_solute_time says when that
 * is. */
tufa_status tufa_solute_advance(tufa_solute *solute, double duration);

/* The time that it has advanced by in all. */
double tufa_solute_time(const tufa_solute *solute);

/* The sum of the concentration over the cells that hold fluid. */
tufa_status tufa_solute_amount(tufa_solute *solute, double *amount);

/* What has left through a boundary. */
tufa_status tufa_solute_measure_outflow(tufa_solute *solute, int boundary, tufa_solute_outflow *outflow);

/* Compiles a solute's GPU code for a compute capability, as tufa_stencil_compile does. */
tufa_status tufa_solute_compile(tufa_context *context, tufa_type type, int dims, int compute_capability);

TUFA_END_DECLS

#endif
