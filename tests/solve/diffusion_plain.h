/* Finite volumes as a plain dense loop, which shares nothing with the library. Results are for free(). */
#ifndef TESTS_SOLVE_DIFFUSION_PLAIN_H
#define TESTS_SOLVE_DIFFUSION_PLAIN_H

#include "solve/diffusion_medium.h"

/* Shifts f in each part that nothing holds, so that a steady state exists. Returns how many there are. */
int plain_balance(medium *medium);

/* The steady state from the guess medium->u, and the state a step after it. */
double *plain_solve(const medium *medium);
double *plain_step(const medium *medium, double dt, tufa_time_scheme scheme);

/* Whether each cell's part reaches both ends of an axis. */
bool *plain_spanning(const medium *medium, int axis);

double *plain_flux(const medium *medium, const double *u);

#endif
