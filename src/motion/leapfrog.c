/* Drives the leapfrog: a launch and a call for the forces in each step, and a wait only now and then. */
#include <tufa/leapfrog.h>

#include "motion/leapfrog_elements.h"

enum {
    MOVES_A_WAIT = 16,
    SORT_EVERY = 500,
    FEWEST_TO_SORT = 20000,
};

typedef struct {
    tufa_particles *particles;
    double inertia;
    move_faults *faults; /* one of zeros, then one for each move since the last wait */
    int moves;
    int64_t first_step; /* the one that the first of those moves opens */
    bool counts_steps;
} mover;

static bool is_stored(const tufa_particles *particles, tufa_attribute attribute)
{
    return particles->attributes[attribute].arrays[0] != nullptr;
}

static tufa_status mover_begin(tufa_particles *particles, double time, double inertia, mover *m)
{
    tufa_context *context = particles->context;
    *m = (mover){.particles = particles, .inertia = inertia == 0 ? 1 : inertia};
    if (!isfinite(time))
        return TF_FAIL(context, TUFA_INVALID, "the time step must be finite, not %g", time);
    if (!(inertia >= 0))
        return TF_FAIL(context, TUFA_INVALID, "the moment of inertia must be positive, not %g", inertia);
    TF_TRY(tf_particles_store(particles, TUFA_VELOCITY));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, 1 + MOVES_A_WAIT, sizeof *m->faults, &m->faults));
    return context->backend->fill(context, m->faults, 0, (1 + MOVES_A_WAIT) * sizeof *m->faults);
}

static tufa_status report_fault(const mover *m, int64_t step)
{
    static const tufa_attribute suspects[] = {TUFA_POSITION, TUFA_DIPOLE, TUFA_VELOCITY,
                                              TUFA_ANGULAR_VELOCITY};
    tufa_context *context = m->particles->context;
    tufa_status named = TUFA_OK;
    for (size_t s = 0; s < sizeof suspects / sizeof *suspects && named == TUFA_OK; s++)
        named = tf_particles_check_values(m->particles, suspects[s], -INFINITY);
    const char *cause = named == TUFA_INVALID ? context->error : "a value is no longer finite";
    if (!m->counts_steps)
        return TF_FAIL(context, TUFA_DIVERGED, "%s", cause);
    m->particles->steps = step;
    return TF_FAIL(context, TUFA_DIVERGED, "in step %lld, %s; try a shorter time step", (long long)step,
                   cause);
}

static tufa_status wait_for_moves(mover *m)
{
    move_faults faults[MOVES_A_WAIT];
    const int moves = m->moves;
    m->moves = 0;
    TF_TRY(tufa_memory_copy(m->particles->context, faults, m->faults + 1, (size_t)moves * sizeof *faults));
    for (int k = 0; k < moves; k++)
        if (faults[k].closing || faults[k].opening)
            return report_fault(m, m->first_step + k - faults[k].closing);
    return TUFA_OK;
}

/* The arrays are looked up anew, since the force function may have changed the set. */
static tufa_status move(mover *m, move_plan plan)
{
    tufa_particles *particles = m->particles;
    tufa_context *context = particles->context;
    if (is_stored(particles, TUFA_TORQUE) && isfinite(m->inertia))
        TF_TRY(tf_particles_store(particles, TUFA_ANGULAR_VELOCITY));
    if (m->moves++ == 0)
        m->first_step = particles->steps;
    move_args args = {plan,
                      m->faults + m->moves,
                      tf_particles_column(particles, TUFA_POSITION),
                      tf_particles_column(particles, TUFA_VELOCITY),
                      tf_particles_column(particles, TUFA_FORCE),
                      tf_particles_column(particles, TUFA_ACCELERATION),
                      tf_particles_column(particles, TUFA_MASS),
                      m->inertia};
    TF_TRY(particles->type == TUFA_F64 ? TF_FOR_EACH(context, translate_doubles, particles->count, &args)
                                       : TF_FOR_EACH(context, translate_floats, particles->count, &args));
    if (is_stored(particles, TUFA_ANGULAR_VELOCITY)) {
        args.states = tf_particles_column(particles, TUFA_DIPOLE);
        args.rates = tf_particles_column(particles, TUFA_ANGULAR_VELOCITY);
        args.forces = tf_particles_column(particles, TUFA_TORQUE);
        TF_TRY(TF_FOR_EACH(context, rotate_dipole, particles->count, &args));
    }
    return m->moves == MOVES_A_WAIT ? wait_for_moves(m) : TUFA_OK;
}

/* A fault among the last moves came before whatever `status` tells of. */
static tufa_status mover_end(mover *m, double started, tufa_status status)
{
    const tufa_status waited = m->moves ? wait_for_moves(m) : TUFA_OK;
    tufa_memory_free(m->particles->context, m->faults);
    return tf_particles_finish(m->particles, started, waited == TUFA_OK ? status : waited);
}

static tufa_status move_once(tufa_particles *particles, double inertia, move_plan plan)
{
    const double started = tf_clock();
    mover m;
    const tufa_status status = mover_begin(particles, plan.kick_time + plan.drift_time, inertia, &m);
    return mover_end(&m, started, status == TUFA_OK ? move(&m, plan) : status);
}

tufa_status tufa_particles_kick(tufa_particles *particles, double time, double inertia)
{
    return move_once(particles, inertia, (move_plan){.opens = true, .kick_time = time});
}

tufa_status tufa_particles_drift(tufa_particles *particles, double time)
{
    return move_once(particles, INFINITY, (move_plan){.drifts = true, .drift_time = time});
}

/* The set's own count of steps sets the schedule, so that it does not depend on the calls. */
static tufa_status sort_if_due(tufa_particles *particles, int every, int64_t step)
{
    if (every == 0 && particles->count >= FEWEST_TO_SORT)
        every = SORT_EVERY;
    const tufa_status status = every > 0 && step % every == 0 ? tufa_particles_sort(particles) : TUFA_OK;
    return status == TUFA_OUT_OF_MEMORY ? TUFA_OK : status; /* the run is only slower */
}

/* The calls within report no progress, so that a cancel cannot split a step. */
static tufa_status compute_forces(tufa_particles *particles, const tufa_leapfrog_options *options)
{
    tufa_context *context = particles->context;
    const tufa_progress_fn progress = context->progress;
    context->progress = nullptr;
    const tufa_status status = options->forces ? options->forces(particles, options->user) : TUFA_OK;
    context->progress = progress;
    return status;
}

static tufa_status take_steps(mover *m, const tufa_leapfrog_options *options, int64_t steps)
{
    tufa_particles *particles = m->particles;
    const double dt = options->time_step;
    m->counts_steps = true;
    if (steps > 0 && particles->steps == 0)
        TF_TRY(sort_if_due(particles, options->sort_every, 0));
    if (!options->forces_current)
        TF_TRY(compute_forces(particles, options));

    tufa_status status = TUFA_OK;
    for (int64_t done = 0; done < steps && status == TUFA_OK; done++) {
        TF_TRY(move(m, (move_plan){done > 0, true, true, dt / 2, dt}));
        TF_TRY(sort_if_due(particles, options->sort_every, particles->steps + 1));
        TF_TRY(compute_forces(particles, options));
        particles->steps++;
        status = tf_report_progress(particles->context, done + 1, steps);
    }
    if (steps > 0)
        TF_TRY(move(m, (move_plan){.closes = true, .kick_time = dt / 2}));
    return status;
}

tufa_status tufa_leapfrog_run(tufa_particles *particles, const tufa_leapfrog_options *options, int64_t steps)
{
    tufa_context *context = particles->context;
    const double started = tf_clock();
    if (steps < 0)
        return TF_FAIL(context, TUFA_INVALID, "cannot take %lld steps", (long long)steps);
    if (!options || (steps > 0 && options->time_step == 0))
        return TF_FAIL(context, TUFA_INVALID, "the leapfrog needs a time step");
    if (options->sort_every < TUFA_NEVER_SORT)
        return TF_FAIL(context, TUFA_INVALID, "cannot sort every %d steps", options->sort_every);
    mover m;
    const tufa_status status = mover_begin(particles, options->time_step, options->inertia, &m);
    return mover_end(&m, started, status == TUFA_OK ? take_steps(&m, options, steps) : status);
}

int64_t tufa_leapfrog_steps(const tufa_particles *particles)
{
    return particles->steps;
}
