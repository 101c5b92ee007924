/* Moves particles and turns their dipoles, by the kick-drift-kick leapfrog. */
#ifndef TUFA_LEAPFROG_H
#define TUFA_LEAPFROG_H

#include <tufa/particles.h>

TUFA_BEGIN_DECLS

#define TUFA_NEVER_SORT (-1)

/* Sets any of TUFA_ACCELERATION, TUFA_FORCE and TUFA_TORQUE for the particles as they are now. Slots may have
 * changed since its last call. On a GPU the drift may still be queued on the default stream. */
typedef tufa_status (*tufa_force_fn)(tufa_particles *particles, void *user);

/* Zero in any member but the first selects its default. */
typedef struct {
    double time_step;     /* a negative one runs backwards */
    tufa_force_fn forces; /* by default the forces stay as they are */
    void *user;

    double inertia;      /* each particle's moment of inertia; by default 1. INFINITY ignores torques */
    int sort_every;      /* steps, or TUFA_NEVER_SORT; by default 500, in sets too large for the cache */
    bool forces_current; /* the set holds the forces for its positions, so the run need not start with them */
} tufa_leapfrog_options;

/* Takes steps; 0 steps only computes the forces. Afterwards positions, velocities and forces belong to one
 * time, also when the progress callback has cancelled. Steps give the same bits however they are shared among
 * calls, if the forces do.
 *
 * A value that stops being finite ends the run with TUFA_DIVERGED, and the message names the step and the
 * particle. If the force function fails, its status is returned, and that step lacks only its second kick. */
tufa_status tufa_leapfrog_run(tufa_particles *particles, const tufa_leapfrog_options *options, int64_t steps);

/* The steps that all runs on this set have completed. */
int64_t tufa_leapfrog_steps(const tufa_particles *particles);

/* For schemes of your own. A kick adds time x (acceleration + force / mass) to the velocity, and time x
 * torque / inertia to the angular velocity; an inertia of 0 stands for 1. A drift adds time x velocity to the
 * position, and turns the dipole about the angular velocity, keeping its length. */
tufa_status tufa_particles_kick(tufa_particles *particles, double time, double inertia);
tufa_status tufa_particles_drift(tufa_particles *particles, double time);

TUFA_END_DECLS

#endif
