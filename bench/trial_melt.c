/* The Lennard-Jones melt: leapfrog steps, with the Verlet list rebuilt as often as it must be. */
#include <math.h>

#include <tufa/lennard_jones.h>

#include "trial.h"

enum {
    MELTING_STEPS = 100, /* on the lattice the forces cancel, which would check nothing */
    STEP_GRANULE = 50,   /* spans several builds of the list */
};

constexpr double cutoff = 2.5;
constexpr double time_step = 0.005;

/* Rounding decides on which side of the cutoff some pairs lie, and the force jumps there. */
constexpr double allowed_error = 1e-3;

typedef struct {
    tufa_particles *particles;
    tufa_verlet_list *list;
    tufa_lj *model;
    bool started;
} melt;

static tufa_status find_forces(tufa_particles *particles [[maybe_unused]], void *model)
{
    return tufa_lj_compute(model, nullptr);
}

static tufa_status advance(void *state, int64_t steps)
{
    melt *run = state;
    const tufa_leapfrog_options options = {time_step, find_forces, run->model,
                                           .forces_current = run->started};
    run->started = true;
    return tufa_leapfrog_run(run->particles, &options, steps);
}

static tufa_status check_and_time(bench_trial *trial, melt *run)
{
    const tufa_verlet_options options = {cutoff,
                                         .domain = tufa_periodic_box(trial->box, trial->box, trial->box)};
    BENCH_TRY(tufa_verlet_list_create(trial->particles, &options, &run->list));
    BENCH_TRY(tufa_lj_create(run->list, nullptr, &run->model));
    BENCH_TRY(advance(run, MELTING_STEPS));
    bench_trial_weigh(trial);

    bench_targets sample;
    double error;
    BENCH_TRY(bench_trial_sample(trial, (bench_sources){BENCH_LENNARD_JONES, .cutoff = cutoff}, &sample));
    BENCH_TRY(bench_trial_rms_error(trial, &sample, 0, TUFA_FORCE, &error));
    trial->result->verified = error <= allowed_error;
    bench_trial_note(trial, "error", "error", error);

    const bench_work work = {.run = advance,
                             .state = run,
                             .steps = trial->suite->steps,
                             .granule = STEP_GRANULE,
                             .slow = bench_trial_is_large(trial)};
    BENCH_TRY(bench_time(trial->suite, work, &trial->result->timing));
    const double builds = tufa_verlet_list_describe(run->list).builds;
    bench_trial_note(trial, "steps_per_build", "steps a build",
                     tufa_leapfrog_steps(trial->particles) / builds);
    return TUFA_OK;
}

static tufa_status measure(bench_trial *trial)
{
    if (trial->cloud != BENCH_LATTICE)
        return tufa_context_fail(trial->context, TUFA_UNSUPPORTED, "a melt starts from a lattice");
    if (trial->box < 2 * cutoff)
        return tufa_context_fail(trial->context, TUFA_UNSUPPORTED, "so few atoms fill less than two cutoffs");
    melt run = {.particles = trial->particles};
    const tufa_status status = check_and_time(trial, &run);
    tufa_lj_destroy(run.model);
    tufa_verlet_list_destroy(run.list);
    return status;
}

const bench_workload bench_melt = {tufa_scene_melt, measure};
