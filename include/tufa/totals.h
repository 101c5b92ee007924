/* Sums over a particle set. They are accumulated in double, in an order that does not depend on the run or on
 * the thread count, and tufa_particles_seconds tells how long each took. Vectors are 0 along unused axes, and
 * an empty set gives zeros. A value that is not finite is an error that names its particle. */
#ifndef TUFA_TOTALS_H
#define TUFA_TOTALS_H

#include <tufa/particles.h>

TUFA_BEGIN_DECLS

/* The sum of m v^2 / 2. */
tufa_status tufa_particles_kinetic_energy(tufa_particles *particles, double *energy);

/* The sum of I w^2 / 2, where each particle has the moment of inertia I about every axis. */
tufa_status tufa_particles_rotational_energy(tufa_particles *particles, double inertia, double *energy);

/* Sets a real attribute of one component to each particle's m v^2 / 2 + I w^2 / 2. I may be 0. */
tufa_status tufa_particles_store_kinetic_energy(tufa_particles *particles, double inertia,
                                                tufa_attribute energy);

/* The sum of m v. */
tufa_status tufa_particles_momentum(tufa_particles *particles, double momentum[3]);

/* The sum of m (x - about) x v; NULL stands for the origin. In 2D it points along z. */
tufa_status tufa_particles_angular_momentum(tufa_particles *particles, const double about[3],
                                            double angular_momentum[3]);

/* The sum of I w, which the angular momentum above leaves out. */
tufa_status tufa_particles_spin(tufa_particles *particles, double inertia, double spin[3]);

/* The centre of mass or, without any mass, the middle of the bounding box. `mass` gets the total, and may be
 * NULL. */
tufa_status tufa_particles_center_of_mass(tufa_particles *particles, double center[3], double *mass);

TUFA_END_DECLS

#endif
