/* Gravity and dipoles. Each timed call builds its own tree, from particles in the order that they came in. */
#include <math.h>

#include "trial.h"

constexpr double default_accuracy = 1e-3;

/* A root mean square over a sample can exceed the one over all particles by this factor. */
constexpr double rms_leeway = 1.25;

typedef struct {
    tufa_particles *particles;
    tufa_summation summation;
    tufa_long_range_report report;
} summing;

static tufa_status sum_gravity(void *state)
{
    summing *sum = state;
    return tufa_gravity_compute(sum->particles, &(tufa_gravity_options){.summation = sum->summation},
                                &sum->report);
}

static tufa_status sum_dipoles(void *state)
{
    summing *sum = state;
    return tufa_dipoles_compute(sum->particles, &(tufa_dipole_options){.summation = sum->summation},
                                &sum->report);
}

/* Infinite for a vector that is not finite, so that errors can be sorted. */
static double relative_error(const double found[3], const double exact[3])
{
    const double miss = hypot(hypot(found[0] - exact[0], found[1] - exact[1]), found[2] - exact[2]);
    if (!isfinite(miss))
        return INFINITY;
    return miss == 0 ? 0 : miss / hypot(hypot(exact[0], exact[1]), exact[2]);
}

static tufa_status check_gravity(bench_trial *trial, double promised)
{
    bench_targets sample;
    const double (*found)[3];
    BENCH_TRY(bench_trial_sample(trial, (bench_sources){.law = BENCH_GRAVITY}, &sample));
    BENCH_TRY(bench_trial_read(trial, TUFA_ACCELERATION, &found));

    double errors[BENCH_MAX_SAMPLES];
    int misses = 0;
    for (int i = 0; i < sample.count; i++) {
        errors[i] = relative_error(found[sample.targets[i].place], sample.targets[i].sums[0]);
        misses += errors[i] > promised;
    }
    /* One in a hundred may miss, give or take three standard deviations of their number in a sample. */
    const double allowed = sample.count / 100.0;
    trial->result->verified = misses <= allowed + 3 * sqrt(allowed);
    bench_trial_note(trial, "error", "error (99 %)", bench_percentile(errors, sample.count, 99));
    bench_trial_note(trial, "median_error", "median", bench_percentile(errors, sample.count, 50));
    bench_trial_note(trial, "samples", "samples", sample.count);
    return TUFA_OK;
}

static tufa_status check_dipoles(bench_trial *trial, double promised)
{
    bench_targets sample;
    double force, torque;
    BENCH_TRY(bench_trial_sample(trial, (bench_sources){.law = BENCH_DIPOLES}, &sample));
    BENCH_TRY(bench_trial_rms_error(trial, &sample, 0, TUFA_FORCE, &force));
    BENCH_TRY(bench_trial_rms_error(trial, &sample, 1, TUFA_TORQUE, &torque));
    trial->result->verified = force <= rms_leeway * promised && torque <= rms_leeway * promised;
    bench_trial_note(trial, "error", "error", fmax(force, torque));
    bench_trial_note(trial, "force_error", "force", force);
    bench_trial_note(trial, "torque_error", "torque", torque);
    bench_trial_note(trial, "samples", "samples", sample.count);
    return TUFA_OK;
}

static tufa_status check_and_time(bench_trial *trial, tufa_status (*compute)(void *state),
                                  tufa_status (*check)(bench_trial *trial, double promised))
{
    summing sum = {.particles = trial->particles, .summation.accuracy = trial->suite->accuracy};
    BENCH_TRY(compute(&sum));
    bench_trial_weigh(trial);
    BENCH_TRY(check(trial, sum.summation.accuracy > 0 ? sum.summation.accuracy : default_accuracy));
    BENCH_TRY(bench_trial_time(trial, compute, &sum, &trial->result->timing.seconds));
    bench_trial_note(trial, "trials", "trials", sum.report.trials);
    return TUFA_OK;
}

static tufa_status measure_gravity(bench_trial *trial)
{
    return check_and_time(trial, sum_gravity, check_gravity);
}

static tufa_status measure_dipoles(bench_trial *trial)
{
    return check_and_time(trial, sum_dipoles, check_dipoles);
}

static tufa_scene masses(void)
{
    return (tufa_scene){TUFA_SIMPLE_CUBIC, .jitter = 0.25};
}

static tufa_scene dipoles(void)
{
    tufa_scene scene = masses();
    scene.dipoles = true;
    return scene;
}

const bench_workload bench_gravity = {masses, measure_gravity};
const bench_workload bench_dipoles = {dipoles, measure_dipoles};
