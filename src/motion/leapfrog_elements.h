/* One move: the kick that closes a step, the kick that opens the next, and its drift. Values are rounded to
 * the set's type after each, so that they give the same bits together as apart. */
#include <math.h>

#include "core/element.h"
#include "particles/particles.h"

typedef struct {
    bool closes, opens, drifts;
    double kick_time, drift_time;
} move_plan;

/* Whether a value stopped being finite in either part of a move. */
typedef struct {
    int32_t closing, opening;
} move_faults;

typedef struct {
    move_plan plan;
    move_faults *faults; /* those of the move before stand just ahead */
    /* Position, velocity and force; or dipole, angular velocity and torque. */
    tf_column states, rates, forces;
    tf_column accelerations, masses;
    double inertia;
} move_args;

/* A fault passes from move to move and halts them, so the host need not look after each. */
TF_INLINE bool halted(const move_args *args, int64_t i)
{
    const bool earlier = args->faults[-1].closing | args->faults[-1].opening;
    if (earlier && i == 0)
        tf_atomic_store(&args->faults->closing, 1);
    return earlier;
}

TF_INLINE double rounded(double value, bool wide)
{
    return wide ? value : (float)value;
}

TF_INLINE bool is_finite_vector(const double v[3])
{
    return v[0] * 0 + v[1] * 0 + v[2] * 0 == 0;
}

TF_INLINE void kick_vector(const move_args *args, double rate[3], const double change[3], bool wide)
{
    for (int a = 0; a < 3 && args->plan.closes; a++)
        rate[a] = rounded(rate[a] + args->plan.kick_time * change[a], wide);
    if (args->plan.closes && !is_finite_vector(rate))
        tf_atomic_store(&args->faults->closing, 1);
    for (int a = 0; a < 3 && args->plan.opens; a++)
        rate[a] = rounded(rate[a] + args->plan.kick_time * change[a], wide);
}

/* A value as it was loaded. Converting it later lets a thread start all its loads at once. */
typedef struct {
    float narrow;
    double wide;
} loaded;

TF_INLINE loaded load_value(const void *values, int64_t i, bool wide)
{
    const loaded value = {values && !wide ? ((const float *)values)[i] : 0,
                          values && wide ? ((const double *)values)[i] : 0};
    return value;
}

TF_INLINE double widened(loaded value, bool wide)
{
    return wide ? value.wide : value.narrow;
}

TF_INLINE void store_vector(const tf_column *column, int64_t i, bool wide, const double v[3])
{
    for (int a = 0; a < 3; a++) {
        if (column->at[a] && wide)
            ((double *)column->at[a])[i] = v[a];
        else if (column->at[a])
            ((float *)column->at[a])[i] = (float)v[a];
    }
}

/* The force function may index by the state, so that stays finite, and the rate shows the fault. */
TF_INLINE void store_move(const move_args *args, int64_t i, bool wide, const double state[3], double rate[3])
{
    const bool sound = is_finite_vector(state) && is_finite_vector(rate);
    if (!sound)
        tf_atomic_store(&args->faults->opening, 1);
    if (!sound && is_finite_vector(rate))
        rate[0] = INFINITY;
    if (sound && args->plan.drifts)
        store_vector(&args->states, i, wide, state);
    store_vector(&args->rates, i, wide, rate);
}

TF_INLINE void translate(const move_args *args, int64_t i, bool wide)
{
    const loaded mass = load_value(args->masses.at[0], i, wide);
    loaded position[3], velocity[3], force[3], acceleration[3];
    for (int a = 0; a < 3; a++) {
        position[a] = load_value(args->states.at[a], i, wide);
        velocity[a] = load_value(args->rates.at[a], i, wide);
        force[a] = load_value(args->forces.at[a], i, wide);
        acceleration[a] = load_value(args->accelerations.at[a], i, wide);
    }
    if (halted(args, i))
        return;

    const double mobility = args->masses.at[0] ? 1 / widened(mass, wide) : 1;
    double x[3], v[3], change[3];
    for (int a = 0; a < 3; a++) {
        const double f = widened(force[a], wide); /* a tracer has neither force nor mass */
        change[a] = widened(acceleration[a], wide) + (f == 0 ? 0 : f * mobility);
        v[a] = widened(velocity[a], wide);
    }
    kick_vector(args, v, change, wide);
    for (int a = 0; a < 3; a++)
        x[a] = rounded(widened(position[a], wide) + args->plan.drift_time * v[a], wide);
    store_move(args, i, wide, x, v);
}

TF_ELEMENT(translate_floats, move_args)
{
    translate(args, i, false);
}

TF_ELEMENT(translate_doubles, move_args)
{
    translate(args, i, true);
}

TF_INLINE void cross_vectors(const double u[3], const double v[3], double product[3])
{
    for (int a = 0; a < 3; a++)
        product[a] = u[(a + 1) % 3] * v[(a + 2) % 3] - u[(a + 2) % 3] * v[(a + 1) % 3];
}

/* Rodrigues' formula: the exact motion of a free sphere. */
TF_INLINE void turn_vector(double m[3], const double w[3], double time)
{
    const double speed = sqrt(w[0] * w[0] + w[1] * w[1] + w[2] * w[2]);
    if (speed == 0)
        return;
    const double sine = sin(speed * time / 2), cosine = cos(speed * time / 2);
    const double axis[3] = {w[0] / speed, w[1] / speed, w[2] / speed};
    double across[3], inward[3];
    cross_vectors(axis, m, across);
    cross_vectors(axis, across, inward);
    for (int a = 0; a < 3; a++)
        m[a] += 2 * sine * (cosine * across[a] + sine * inward[a]);
}

TF_ELEMENT(rotate_dipole, move_args)
{
    double m[3], w[3], change[3];
    for (int a = 0; a < 3; a++) {
        m[a] = tf_column_get(&args->states, a, i);
        w[a] = tf_column_get(&args->rates, a, i);
        change[a] = tf_column_get(&args->forces, a, i) / args->inertia;
    }
    if (halted(args, i))
        return;
    kick_vector(args, w, change, args->rates.wide);
    if (args->plan.drifts)
        turn_vector(m, w, args->plan.drift_time);
    store_move(args, i, args->rates.wide, m, w);
}
