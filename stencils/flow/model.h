/* The lattice Boltzmann equation with the incompressible equilibrium of He and Luo,
 *
 *   f_q(x + c_q, t + 1) = f_q + collision_q,   f_q^eq = w_q (density + 3 c.u + 9/2 (c.u)^2 - 3/2 u.u),
 *
 * where density = sum of f and u = sum of c f + force / 2. It is written once for any velocity set: the file
 * that includes it defines FLOW_SET, FLOW_DIMS, FLOW_Q and FLOW_NAME. Like that file, it is read twice. */
#include "params.h"

#if TUFA_ONCE
TUFA_EMBED(__FILE__)
static const tufa_velocity_set set = FLOW_SET;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared
#define FOR_AXES(a) TUFA_UNROLL for (int a = 0; (a) < FLOW_DIMS; (a)++)
#define FOR_DIRECTIONS(q) TUFA_UNROLL for (int q = 0; (q) < FLOW_Q; (q)++)
/* q and q + 1 are opposite. */
#define FOR_PAIRS(q) TUFA_UNROLL for (int q = 1; (q) < FLOW_Q; (q) += 2)
// NOLINTEND(bugprone-macro-parentheses)

#define REAL(number) ((tufa_real)(number))
#define VELOCITY(q, a) set.directions[q].velocity[a]
#define WEIGHT(q) REAL(set.directions[q].weight)

#define FLUID (&params->TUFA_TYPED(fluid))
#define flow_fluid TUFA_TYPED(flow_fluid)
#define NOTHING                                \
    {                                          \
        {                                      \
            REAL(-0.0), REAL(-0.0), REAL(-0.0) \
        }                                      \
    }
#define total TUFA_TYPED(total)
#define total_of TUFA_TYPED(total_of)
#define moments TUFA_TYPED(moments)
#define plus_signed TUFA_TYPED(plus_signed)
#define along TUFA_TYPED(along)
#define dot TUFA_TYPED(dot)
#define moments_of TUFA_TYPED(moments_of)
#endif

typedef struct {
    tufa_real excess; /* of the density, as stored */
    tufa_real j[3];   /* the velocity, as stored */
    tufa_real u[3];   /* the velocity that carries momentum along: 0 in creeping flow */
} moments;

/* sum + sign * term. Sums start from -0, the only number whose addition the compiler may leave out. */
TUFA_INLINE tufa_real plus_signed(tufa_real sum, int sign, tufa_real term)
{
    return sign > 0 ? sum + term : sign < 0 ? sum - term : sum;
}

/* A long sum, in parts that a processor can add at the same time. */
typedef struct {
    tufa_real parts[3];
} total;

TUFA_INLINE tufa_real total_of(const total *sum)
{
    return sum->parts[0] + sum->parts[1] + sum->parts[2];
}

/* c_q . vector */
TUFA_INLINE tufa_real along(int q, const tufa_real *vector)
{
    tufa_real sum = REAL(-0.0);
    FOR_AXES (a)
        sum = plus_signed(sum, VELOCITY(q, a), vector[a]);
    return sum;
}

TUFA_INLINE tufa_real dot(const tufa_real *x, const tufa_real *y)
{
    tufa_real sum = REAL(-0.0);
    FOR_AXES (a)
        sum = tufa_fma(x[a], y[a], sum);
    return sum;
}

/* The velocity includes this share of the force: 1/2 before a collision, and -1/2 after. */
TUFA_INLINE moments moments_of(const tufa_real *f, const flow_fluid *fluid, double share)
{
    moments m = {f[0], {REAL(-0.0), REAL(-0.0), REAL(-0.0)}, {0, 0, 0}};
    total moving = NOTHING;
    FOR_PAIRS (q) {
        moving.parts[q / 2 % 3] += f[q] + f[q + 1];
        FOR_AXES (a)
            m.j[a] = plus_signed(m.j[a], VELOCITY(q, a), f[q] - f[q + 1]);
    }
    m.excess += total_of(&moving);
    FOR_AXES (a) {
        m.j[a] = tufa_fma(share, fluid->force[a], m.j[a]);
        m.u[a] = m.j[a] * fluid->inertia;
    }
    return m;
}

#include "boundaries.h"
#include "collisions.h"
#include "gauges.h"

#if TUFA_HOST
static void prepare(flow_params *params)
{
    const flow_fluid_wide *wide = &params->fluid_wide;
    const flow_fluid_narrow *narrow = &params->fluid_narrow;
    params->relaxation_wide = relaxation_of_wide(wide, wide->even_rate, wide->odd_rate);
    params->relaxation_narrow = relaxation_of_narrow(narrow, narrow->even_rate, narrow->odd_rate);
}

const flow_callbacks FLOW_NAME(callbacks) = {
    prepare,
    &FLOW_NAME(relax),
    &FLOW_NAME(relax_with_eddies),
    &FLOW_NAME(regularize),
    &FLOW_NAME(rule),
    &FLOW_NAME(read_pressure),
    &FLOW_NAME(read_velocity),
    &FLOW_NAME(add_pressure),
    &FLOW_NAME(add_velocity),
};
#endif
