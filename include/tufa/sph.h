/* Smoothed particle hydrodynamics: density by summation, and pressure forces that conserve momentum.
 *
 *   density_i = sum_j m_j W(r_ij), the particle itself included
 *   force_i = -m_i sum_j m_j (p_i / density_i^2 + p_j / density_j^2) grad_i W(r_ij)
 *
 * W falls to 0 at the Verlet list's cutoff, which is twice the smoothing length. */
#ifndef TUFA_SPH_H
#define TUFA_SPH_H

#include <tufa/neighbors.h>

TUFA_BEGIN_DECLS

typedef struct tufa_sph tufa_sph;

/* Each is normalised for the set's dimensions. */
typedef enum {
    TUFA_CUBIC_SPLINE,
    TUFA_WENDLAND_C2, /* does not clump when particles have many neighbours */
} tufa_sph_kernel;

/* Zero in any member selects its default. */
typedef struct {
    tufa_sph_kernel kernel;
    /* The equation of state, p = stiffness ((density / rest_density)^exponent - 1) + rest_pressure. The rest
     * density and the exponent are 1 by default. Without a stiffness, the pressure is the caller's to write.
     */
    double stiffness, rest_density, exponent, rest_pressure;
    bool accumulate; /* adds to TUFA_FORCE rather than replacing it */
} tufa_sph_options;

/* Defines the attributes "density" and "pressure", of the set's type. `options` may be NULL. The model keeps
 * the list alive. */
tufa_status tufa_sph_create(tufa_verlet_list *list, const tufa_sph_options *options, tufa_sph **sph);
void tufa_sph_destroy(tufa_sph *sph);

/* Sets "density" from the positions and TUFA_MASS, and then "pressure" if there is an equation of state. */
tufa_status tufa_sph_density(tufa_sph *sph);

/* Sets TUFA_FORCE from "density" and "pressure" as they are, so tufa_sph_density comes first. */
tufa_status tufa_sph_forces(tufa_sph *sph);

/* Compiles the model's GPU code for a compute capability, as tufa_stencil_compile does. */
tufa_status tufa_sph_compile(tufa_context *context, tufa_type type, int compute_capability);

TUFA_END_DECLS

#endif
