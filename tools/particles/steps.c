/* Takes a job's steps, and watches its energy. */
#include <inttypes.h>

#include "job.h"

enum {
    FIRST_CHECK = 10, /* steps; the checks then grow twice as far apart */
};

/* Drifts are shares of the energies in play. */
constexpr double drift_to_warn_of = 0.01;
constexpr double drift_to_stop_at = 1;

double kinetic_energy(const particle_job *job)
{
    double moving, turning = 0;
    check(job->context, tufa_particles_kinetic_energy(job->particles, &moving));
    if (job->law->dipolar)
        check(job->context, tufa_particles_rotational_energy(job->particles, job->params.inertia, &turning));
    return moving + turning;
}

static tufa_status compute_forces(tufa_particles *particles, void *job)
{
    (void)particles;
    return ((particle_job *)job)->law->compute(job, false);
}

static const char *advice(const particle_job *job)
{
    if (job->law->short_range)
        return "take a smaller dt, or part atoms that overlap";
    return job->law->dipolar ? "take a smaller dt; point dipoles that attract fall into each other"
                             : "take a smaller dt, or set a softening for close encounters";
}

static double conserved_energy(const particle_job *job)
{
    return kinetic_energy(job) + job->potential_energy - job->cutoff_energy;
}

static void take_steps(particle_job *job, progress_meter *meter)
{
    const tufa_leapfrog_options options = {.time_step = job->params.dt,
                                           .forces = compute_forces,
                                           .user = job,
                                           .inertia = job->params.inertia,
                                           .forces_current = true};
    const double first = conserved_energy(job),
                 first_scale = kinetic_energy(job) + fabs(job->potential_energy);
    double deepest = 0;
    const int64_t steps = job->options->steps;
    for (int64_t done = 0, part = FIRST_CHECK; done < steps; done += part, part = done) {
        part = part < steps - done ? part : steps - done;
        progress_continue(meter, done, steps);
        tufa_status status = tufa_leapfrog_run(job->particles, &options, part);
        if (status == TUFA_OK && job->law->short_range)
            status = job->law->compute(job, true);
        if (status == TUFA_DIVERGED || (status == TUFA_INVALID && tufa_leapfrog_steps(job->particles) > 0)) {
            progress_stop(meter, job->context);
            fail(EXIT_RUN_FAILED, "%s; %s", tufa_context_error(job->context), advice(job));
        }
        check(job->context, status);
        deepest = fmax(deepest, fabs(job->potential_energy));
        const double last = conserved_energy(job), scale = first_scale + deepest;
        job->energy_drift = scale > 0 ? fabs(last - first) / scale : 0;
        if (!(job->energy_drift < drift_to_stop_at)) {
            progress_stop(meter, job->context);
            fail(EXIT_RUN_FAILED,
                 "the run diverged: by step %" PRId64 " the energy went from %.6g to %.6g; %s", done + part,
                 first, last, advice(job));
        }
    }
}

/* Only the input can be at fault yet. */
static void compute_first_forces(particle_job *job)
{
    const tufa_status status = job->law->compute(job, true);
    if ((status == TUFA_INVALID || status == TUFA_DIVERGED) && job->options->precision == TUFA_F32)
        say("the particles were rounded to f32; if that is the cause, leave out --precision");
    check(job->context, status == TUFA_DIVERGED ? TUFA_INVALID : status);
}

void run_particles(particle_job *job)
{
    progress_meter meter;
    progress_start(&meter, job->context, tufa_particles_count(job->particles));
    open_law(job);
    compute_first_forces(job);
    take_steps(job, &meter);
    job->seconds = progress_stop(&meter, job->context);
    if (job->energy_drift > drift_to_warn_of)
        say("warning: the energy drifted by %.3g %%; %s", 100 * job->energy_drift, advice(job));
}
