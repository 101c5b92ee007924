/* The SPH model: a pass each for the density, the equation of state and the forces. */
#include <math.h>
#include <stdlib.h>

#include <tufa/sph.h>

#include "../try.h"
#include "callbacks.h"
#include "force.h"

struct tufa_sph {
    tufa_context *context; /* which the passes keep alive */
    sph_kernel_params kernel_params;
    sph_state_params state_params;
    tufa_pairs *density, *forces;
    tufa_pairs *state; /* NULL without an equation of state */
};

static const struct {
    const tufa_pair_callback *density, *forces;
    double scales[3]; /* in 1D, 2D and 3D, for a cutoff of 1 */
} kernels[] = {
    [TUFA_CUBIC_SPLINE] = {&tf_sph_spline_density,
                           &tf_sph_spline_forces,
                           {4.0 / 3, 40 / (7 * M_PI), 8 / M_PI}},
    [TUFA_WENDLAND_C2] = {&tf_sph_wendland_density,
                          &tf_sph_wendland_forces,
                          {1.5, 7 / M_PI, 21 / (2 * M_PI)}},
};

static tufa_status read_options(tufa_sph *sph, const tufa_sph_options *options)
{
    if ((unsigned)options->kernel > TUFA_WENDLAND_C2)
        return tufa_context_fail(sph->context, TUFA_INVALID, "there is no SPH kernel %d",
                                 (int)options->kernel);
    const sph_state_params state = {options->stiffness, options->rest_density ? options->rest_density : 1,
                                    options->exponent ? options->exponent : 1, options->rest_pressure};
    if (!(state.stiffness >= 0 && state.rest_density > 0 && state.exponent > 0) ||
        !isfinite(state.stiffness + state.rest_density + state.exponent + state.rest_pressure))
        return tufa_context_fail(
            sph->context, TUFA_INVALID,
            "the equation of state must be finite, with a positive stiffness, rest density and exponent");
    if (!options->stiffness && (options->rest_density || options->exponent || options->rest_pressure))
        return tufa_context_fail(sph->context, TUFA_INVALID, "the equation of state lacks its stiffness");
    sph->state_params = state;
    return TUFA_OK;
}

static tufa_status set_up(tufa_sph *sph, tufa_verlet_list *list, const tufa_sph_options *options)
{
    TRY(read_options(sph, options));
    tufa_particles *particles = tufa_verlet_list_particles(list);
    const int dims = tufa_particles_dims(particles);
    const double cutoff = tufa_verlet_list_describe(list).options.cutoff;
    sph->kernel_params = (sph_kernel_params){
        sqrt(kernels[options->kernel].scales[dims - 1]) / pow(cutoff, dims / 2.0), 1 / cutoff};

    tufa_attribute density = 0, pressure = 0;
    TRY(tufa_particles_define(particles, "density", tufa_particles_type(particles), 1, &density));
    TRY(tufa_particles_define(particles, "pressure", tufa_particles_type(particles), 1, &pressure));
    const tufa_pair_bindings to_density = {{{TUFA_MASS, 0}}, {{TUFA_REPLACE, density, 0}}};
    const tufa_pair_bindings to_pressure = {{{density, 0}}, {{TUFA_REPLACE, pressure, 0}}};
    tufa_pair_bindings to_force = bind_force(options->accumulate);
    to_force.inputs[SPH_MASS].attribute = TUFA_MASS;
    to_force.inputs[SPH_DENSITY].attribute = density;
    to_force.inputs[SPH_PRESSURE].attribute = pressure;

    TRY(tufa_pairs_create(list, kernels[options->kernel].density, &to_density, &sph->density));
    TRY(tufa_pairs_create(list, kernels[options->kernel].forces, &to_force, &sph->forces));
    return options->stiffness ? tufa_pairs_create(list, &tf_sph_state, &to_pressure, &sph->state) : TUFA_OK;
}

tufa_status tufa_sph_create(tufa_verlet_list *list, const tufa_sph_options *options, tufa_sph **sph)
{
    tufa_context *context = tufa_particles_context(tufa_verlet_list_particles(list));
    *sph = calloc(1, sizeof **sph);
    if (!*sph)
        return tufa_context_fail(context, TUFA_OUT_OF_MEMORY, "out of host memory for an SPH model");
    (*sph)->context = context;
    const tufa_status status = set_up(*sph, list, options ? options : &(tufa_sph_options){});
    if (status != TUFA_OK) {
        tufa_sph_destroy(*sph);
        *sph = nullptr;
    }
    return status;
}

void tufa_sph_destroy(tufa_sph *sph)
{
    if (!sph)
        return;
    tufa_pairs_destroy(sph->density);
    tufa_pairs_destroy(sph->forces);
    tufa_pairs_destroy(sph->state);
    free(sph);
}

tufa_status tufa_sph_density(tufa_sph *sph)
{
    TRY(tufa_pairs_run(sph->density, &sph->kernel_params, nullptr));
    return sph->state ? tufa_pairs_run(sph->state, &sph->state_params, nullptr) : TUFA_OK;
}

tufa_status tufa_sph_forces(tufa_sph *sph)
{
    const tufa_status status = tufa_pairs_run(sph->forces, &sph->kernel_params, nullptr);
    if (status != TUFA_DIVERGED)
        return status;
    return tufa_context_fail(
        sph->context, status,
        "%s: a density there is 0, as it is before tufa_sph_density, or a pressure is not finite",
        tufa_context_error(sph->context));
}

tufa_status tufa_sph_compile(tufa_context *context, tufa_type type, int compute_capability)
{
    for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++) {
        TRY(tufa_pairs_compile(context, kernels[k].density, type, compute_capability));
        TRY(tufa_pairs_compile(context, kernels[k].forces, type, compute_capability));
    }
    return tufa_pairs_compile(context, &tf_sph_state, type, compute_capability);
}
