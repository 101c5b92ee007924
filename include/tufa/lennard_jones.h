/* The Lennard-Jones potential, u = 4 epsilon ((sigma / r)^12 - (sigma / r)^6), truncated at a neighbour
 * list's cutoff and not shifted. The list's domain says which axes are periodic. */
#ifndef TUFA_LENNARD_JONES_H
#define TUFA_LENNARD_JONES_H

#include <tufa/neighbors.h>

TUFA_BEGIN_DECLS

typedef struct tufa_lj tufa_lj;

/* Zero in any member selects its default. */
typedef struct {
    double epsilon, sigma; /* by default 1 */
    bool accumulate;       /* adds to TUFA_FORCE rather than replacing it */
} tufa_lj_options;

/* Sums over the pairs within the cutoff, each counted once. The pressure is
 * (2 x kinetic energy + virial) / (dims x volume). */
typedef struct {
    double energy;
    double virial; /* of separation . force */
    int64_t pairs;
} tufa_lj_report;

/* `options` may be NULL. The model keeps the list alive. */
tufa_status tufa_lj_create(tufa_verlet_list *list, const tufa_lj_options *options, tufa_lj **lj);
void tufa_lj_destroy(tufa_lj *lj);

/* Brings the list up to date, and sets TUFA_FORCE. With a NULL `report` it finds the same forces more
 * quickly, which suits time steps. Atoms that coincide are TUFA_DIVERGED, with a message that names one. */
tufa_status tufa_lj_compute(tufa_lj *lj, tufa_lj_report *report);

/* Compiles the model's GPU code for a compute capability, as tufa_stencil_compile does. */
tufa_status tufa_lj_compile(tufa_context *context, tufa_type type, int compute_capability);

TUFA_END_DECLS

#endif
