/* Energies, momenta and the centre of mass. */
#include <math.h>

#include <tufa/totals.h>

#include "motion/totals_elements.h"

typedef tufa_status (*total_fn)(tufa_context *, const tf_backend *, int64_t, const total_args *);

static tufa_status explain_nonfinite(const tufa_particles *particles, total_kind kind, tufa_attribute vectors)
{
    TF_TRY(tf_particles_check_values(particles, vectors, -INFINITY));
    TF_TRY(tf_particles_check_values(particles, TUFA_MASS, -INFINITY));
    if (kind == MOMENTS)
        TF_TRY(tf_particles_check_values(particles, TUFA_POSITION, -INFINITY));
    return TF_FAIL(particles->context, TUFA_INVALID, "the sum over the particles' %s overflows",
                   particles->attributes[vectors].name);
}

/* Angular velocities count alike, and all else by mass. */
static tufa_status take_total(tufa_particles *particles, total_kind kind, tufa_attribute vectors,
                              const double *about, double *sums)
{
    static const total_fn elements[2][3] = {
        {total_float_squares_for_each, total_float_vectors_for_each, total_float_moments_for_each},
        {total_double_squares_for_each, total_double_vectors_for_each, total_double_moments_for_each}};
    tufa_context *context = particles->context;
    const double started = tf_clock();
    total_args args = {.vectors = tf_particles_column(particles, vectors),
                       .positions = tf_particles_column(particles, TUFA_POSITION)};
    if (vectors != TUFA_ANGULAR_VELOCITY)
        args.weights = tf_particles_column(particles, TUFA_MASS);
    for (int axis = 0; about && axis < particles->dims; axis++)
        args.about[axis] = about[axis];

    TF_TRY(tf_teams_begin(context, particles->count, particles->type, total_columns(kind), &args.teams));
    const tufa_status launched =
        elements[particles->type == TUFA_F64][kind](context, context->backend, args.teams.elements, &args);
    TF_TRY(tf_teams_end(context, launched, &args.teams, TUFA_SUM, sums));
    particles->seconds = tf_clock() - started; /* reading the sums has waited for the device */
    for (int column = 0; column < total_columns(kind); column++)
        if (!isfinite(sums[column]))
            return explain_nonfinite(particles, kind, vectors);
    return TUFA_OK;
}

static tufa_status total_energy(tufa_particles *particles, tufa_attribute vectors, double factor,
                                double *energy)
{
    double sums[4] = {};
    TF_TRY(take_total(particles, SQUARES, vectors, nullptr, sums));
    *energy = factor * sums[0] / 2;
    return TUFA_OK;
}

static tufa_status total_momentum(tufa_particles *particles, tufa_attribute vectors, double factor,
                                  double momentum[3])
{
    double sums[4] = {};
    TF_TRY(take_total(particles, VECTORS, vectors, nullptr, sums));
    for (int axis = 0; axis < 3; axis++)
        momentum[axis] = factor * sums[axis];
    return TUFA_OK;
}

static tufa_status check_inertia(const tufa_particles *particles, double inertia)
{
    return isfinite(inertia) && inertia >= 0
               ? TUFA_OK
               : TF_FAIL(particles->context, TUFA_INVALID,
                         "the moment of inertia must be finite and not negative, not %g", inertia);
}

tufa_status tufa_particles_kinetic_energy(tufa_particles *particles, double *energy)
{
    return total_energy(particles, TUFA_VELOCITY, 1, energy);
}

tufa_status tufa_particles_rotational_energy(tufa_particles *particles, double inertia, double *energy)
{
    TF_TRY(check_inertia(particles, inertia));
    return total_energy(particles, TUFA_ANGULAR_VELOCITY, inertia, energy);
}

tufa_status tufa_particles_momentum(tufa_particles *particles, double momentum[3])
{
    return total_momentum(particles, TUFA_VELOCITY, 1, momentum);
}

tufa_status tufa_particles_spin(tufa_particles *particles, double inertia, double spin[3])
{
    TF_TRY(check_inertia(particles, inertia));
    return total_momentum(particles, TUFA_ANGULAR_VELOCITY, inertia, spin);
}

tufa_status tufa_particles_angular_momentum(tufa_particles *particles, const double about[3],
                                            double angular_momentum[3])
{
    for (int axis = 0; about && axis < particles->dims; axis++)
        if (!isfinite(about[axis]))
            return TF_FAIL(particles->context, TUFA_INVALID, "cannot take moments about a point with %c = %g",
                           "xyz"[axis], about[axis]);
    return take_total(particles, MOMENTS, TUFA_VELOCITY, about, angular_momentum);
}

tufa_status tufa_particles_center_of_mass(tufa_particles *particles, double center[3], double *mass)
{
    double sums[4] = {}, lo[3] = {}, hi[3] = {};
    TF_TRY(take_total(particles, VECTORS, TUFA_POSITION, nullptr, sums));
    if (sums[3] == 0)
        TF_TRY(tufa_particles_bounds(particles, lo, hi));
    for (int axis = 0; axis < 3; axis++)
        center[axis] = sums[3] == 0 ? lo[axis] / 2 + hi[axis] / 2 : sums[axis] / sums[3];
    if (mass)
        *mass = sums[3];
    return TUFA_OK;
}

tufa_status tufa_particles_store_kinetic_energy(tufa_particles *particles, double inertia,
                                                tufa_attribute energy)
{
    const double started = tf_clock();
    double total = 0;
    TF_TRY(check_inertia(particles, inertia));
    TF_TRY(tf_particles_check(particles, energy));
    const tf_attribute *target = &particles->attributes[energy];
    if (!tufa_type_is_real(target->type) || target->components != 1)
        return TF_FAIL(particles->context, TUFA_INVALID,
                       "an energy is one f32 or f64, but %s has %d of type %s", target->name,
                       target->components, tufa_type_name(target->type));
    /* The totals find values that are not finite before anything is written. */
    TF_TRY(total_energy(particles, TUFA_VELOCITY, 1, &total));
    if (inertia > 0)
        TF_TRY(total_energy(particles, TUFA_ANGULAR_VELOCITY, inertia, &total));
    TF_TRY(tf_particles_store(particles, energy));
    const kinetic_args args = {tf_particles_column(particles, TUFA_MASS),
                               tf_particles_column(particles, TUFA_VELOCITY),
                               tf_particles_column(particles, TUFA_ANGULAR_VELOCITY),
                               tf_particles_column(particles, energy), inertia};
    return tf_particles_finish(
        particles, started, TF_FOR_EACH(particles->context, store_kinetic_energy, particles->count, &args));
}
