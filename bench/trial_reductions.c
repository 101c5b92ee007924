/* The kinetic energy and the angular momentum, beside the time that a copy of their bytes would take. */
#include <math.h>

#include "trial.h"

enum {
    ENERGY_VALUES = 4,  /* read for a particle: its mass and velocity */
    ANGULAR_VALUES = 7, /* and its position */
};

/* The angular momentum's terms cancel, so its error is relative to the root of their squares' sum. Each term
 * may be rounded in the set's own type. */
constexpr double allowed_error = 1e-6;

typedef struct {
    tufa_particles *particles;
    double energy, angular_momentum[3];
} totals;

static tufa_status sum_energy(void *state)
{
    totals *found = state;
    return tufa_particles_kinetic_energy(found->particles, &found->energy);
}

static tufa_status sum_angular_momentum(void *state)
{
    totals *found = state;
    return tufa_particles_angular_momentum(found->particles, nullptr, found->angular_momentum);
}

static tufa_status check(bench_trial *trial, const totals *found)
{
    const double *m, (*x)[3], (*v)[3];
    BENCH_TRY(bench_trial_read(trial, TUFA_MASS, &m));
    BENCH_TRY(bench_trial_read(trial, TUFA_POSITION, &x));
    BENCH_TRY(bench_trial_read(trial, TUFA_VELOCITY, &v));

    double energy = 0, turn[3] = {}, turn_squares = 0;
    for (int64_t i = 0; i < trial->count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const int next = (axis + 1) % 3, last = (axis + 2) % 3;
            const double term = m[i] * (x[i][next] * v[i][last] - x[i][last] * v[i][next]);
            energy += m[i] * v[i][axis] * v[i][axis] / 2;
            turn[axis] += term;
            turn_squares += term * term;
        }

    double miss = fabs(found->energy - energy), error = miss == 0 ? 0 : miss / energy;
    trial->result->verified = error <= allowed_error;
    for (int axis = 0; axis < 3; axis++) {
        miss = fabs(found->angular_momentum[axis] - turn[axis]);
        trial->result->verified = trial->result->verified && miss <= allowed_error * sqrt(turn_squares);
        error = miss == 0 ? error : fmax(error, miss / sqrt(turn_squares));
    }
    bench_trial_note(trial, "error", "error", error);
    return TUFA_OK;
}

static tufa_status measure(bench_trial *trial)
{
    totals found = {.particles = trial->particles};
    BENCH_TRY(sum_energy(&found));
    BENCH_TRY(sum_angular_momentum(&found));
    bench_trial_weigh(trial);
    BENCH_TRY(check(trial, &found));

    double energy, angular;
    BENCH_TRY(bench_trial_time(trial, sum_energy, &found, &energy));
    BENCH_TRY(bench_trial_time(trial, sum_angular_momentum, &found, &angular));
    const double value_rate = trial->suite->copy_rate / tufa_type_size(tufa_particles_type(trial->particles));
    const double copy = trial->count / value_rate; /* the seconds for one value of each particle */
    trial->result->timing.seconds = energy + angular;
    trial->result->baseline_rate = value_rate / (ENERGY_VALUES + ANGULAR_VALUES);
    bench_trial_note(trial, "share_of_limit", "of the copy rate",
                     (ENERGY_VALUES + ANGULAR_VALUES) * copy / (energy + angular));
    bench_trial_note(trial, "energy_share", "energy", ENERGY_VALUES * copy / energy);
    bench_trial_note(trial, "angular_momentum_share", "angular momentum", ANGULAR_VALUES * copy / angular);
    return TUFA_OK;
}

/* Masses of 1 would not be stored, and so not be read. */
static tufa_scene gas(void)
{
    return (tufa_scene){TUFA_SIMPLE_CUBIC, .mass = 2, .temperature = 1};
}

const bench_workload bench_reductions = {gas, measure};
