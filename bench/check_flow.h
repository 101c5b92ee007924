/* The flow that `d3q19` times, and a plain lattice Boltzmann loop to check it with. */
#ifndef BENCH_CHECK_FLOW_H
#define BENCH_CHECK_FLOW_H

#include "bench.h"

/* At the default viscosity of 1/6, a collision would forget the stresses, and hide faults in them. */
#define BENCH_VISCOSITY 0.05

/* The flow starts in equilibrium with bench_noise times these. As powers of two, they keep it exact. */
#define BENCH_PRESSURE_SCALE 0x1p-6
#define BENCH_VELOCITY_SCALE 0x1p-4

/* Checks the pressure and velocity after so many steps, with populations that were stored in this type. */
tufa_status bench_check_flow(const bench_scene *scene, const tufa_field *pressure, const tufa_field *velocity,
                             tufa_type type, int steps, bool *verified);

#endif
