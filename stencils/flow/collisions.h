/* The flow's collisions, each with Guo's forcing. */
#if TUFA_ONCE
TUFA_EMBED(__FILE__)
#define stress TUFA_TYPED(stress)
#define factor TUFA_TYPED(factor)
#define stress_of TUFA_TYPED(stress_of)
#define eddy_time TUFA_TYPED(eddy_time)
#define rest_population TUFA_TYPED(rest_population)
#define flow_relaxation TUFA_TYPED(flow_relaxation)
#define relaxation_of TUFA_TYPED(relaxation_of)
#define relax_pairs TUFA_TYPED(relax_pairs)
#define roughness_of TUFA_TYPED(roughness_of)
#define factor_of TUFA_TYPED(factor_of)
#define product_of TUFA_TYPED(product_of)
#define fold_corners TUFA_TYPED(fold_corners)
#endif

typedef struct {
    tufa_real at[3][3];
} stress;

/* The second moment beyond equilibrium, which is proportional to the rate of strain. */
TUFA_INLINE stress stress_of(const tufa_real *f, const moments *m, const flow_fluid *fluid)
{
    stress s = {{{0}}};
    FOR_AXES (a) {
        FOR_AXES (b) {
            if (b < a) {
                s.at[a][b] = s.at[b][a];
                continue;
            }
            const tufa_real forced = m->u[a] * fluid->force[b] + m->u[b] * fluid->force[a];
            tufa_real sum = tufa_fma(-m->u[a], m->j[b], forced * REAL(0.5));
            FOR_PAIRS (q)
                sum = plus_signed(sum, VELOCITY(q, a) * VELOCITY(q, b), f[q] + f[q + 1]);
            s.at[a][b] = a == b ? tufa_fma(m->excess, -1.0 / 3, sum) : sum;
        }
    }
    return s;
}

/* The relaxation time with Smagorinsky's eddy viscosity. The strain depends on that time, hence the root. */
TUFA_INLINE tufa_real eddy_time(const stress *s, const flow_fluid *fluid)
{
    const tufa_real time = 1 / fluid->even_rate;
    tufa_real square = 0;
    FOR_AXES (a)
        square += dot(s->at[a], s->at[a]);
    return (time + tufa_sqrt(tufa_fma(fluid->eddy, tufa_sqrt(square), time * time))) * REAL(0.5);
}

/* Taking what the others leave conserves mass however the weights round. Supersonic flow is past saving, and
 * NaN stops the run before anyone takes it for an answer. */
TUFA_INLINE tufa_real rest_population(const moments *m, tufa_real moving)
{
    return dot(m->u, m->u) < REAL(1.0 / 3) ? m->excess - moving : REAL(NAN);
}

/* Equal rates make this BGK. */
TUFA_INLINE flow_relaxation relaxation_of(const flow_fluid *fluid, tufa_real even_rate, tufa_real odd_rate)
{
    const tufa_real odd_kept = tufa_fma(odd_rate, -0.5, 0.5);
    odd_rate = tufa_fma(odd_kept, -2, 1); /* as rounded, or momentum would leak */
    flow_relaxation r = {
        even_rate, tufa_fma(even_rate, -0.5, 0.5), odd_kept, even_rate * REAL(4.5), odd_rate * 3, {0, 0, 0},
        {0, 0, 0}};
    FOR_AXES (a) {
        r.even_push[a] = tufa_fma(even_rate, -4.5, 9) * fluid->force[a];
        r.odd_push[a] = tufa_fma(odd_rate, -1.5, 3) * fluid->force[a];
    }
    return r;
}

/* Relaxes the even and the odd part of each pair at its own rate. The compiler shares the weighted drives
 * among the pairs of one weight. */
TUFA_INLINE void relax_pairs(tufa_real *f, const moments *m, const flow_relaxation *r)
{
    tufa_real even_drive[3], odd_drive[3]; /* equilibrium and force together */
    FOR_AXES (a) {
        even_drive[a] = tufa_fma(r->even_gain, m->j[a], r->even_push[a]);
        odd_drive[a] = tufa_fma(r->odd_gain, m->j[a], r->odd_push[a]);
    }
    const tufa_real isotropic = tufa_fma(dot(m->u, even_drive), -1.0 / 3, r->even_rate * m->excess);
    total evens = NOTHING;
    FOR_PAIRS (q) {
        tufa_real even_share[3], odd_share[3];
        FOR_AXES (a) {
            even_share[a] = WEIGHT(q) * even_drive[a];
            odd_share[a] = WEIGHT(q) * odd_drive[a];
        }
        const tufa_real varying =
            tufa_fma(r->even_kept, f[q] + f[q + 1], along(q, m->u) * along(q, even_share));
        const tufa_real even = tufa_fma(WEIGHT(q), isotropic, varying);
        const tufa_real odd = tufa_fma(r->odd_kept, f[q] - f[q + 1], along(q, odd_share));
        f[q] = even + odd;
        f[q + 1] = even - odd;
        evens.parts[q / 2 % 3] += even;
    }
    f[0] = rest_population(m, 2 * total_of(&evens));
}

TUFA_POINTWISE(FLOW_NAME(relax), flow_params, .components = FLOW_Q)
{
    const moments m = moments_of(values, FLUID, 0.5);
    relax_pairs(values, &m, &params->TUFA_TYPED(relaxation));
}

TUFA_POINTWISE(FLOW_NAME(relax_with_eddies), flow_params, .components = FLOW_Q)
{
    const flow_fluid *fluid = FLUID;
    const moments m = moments_of(values, fluid, 0.5);
    const stress s = stress_of(values, &m, fluid);
    const tufa_real time = eddy_time(&s, fluid), magic = fluid->magic, lag = time - REAL(0.5);
    const tufa_real odd_rate = lag / tufa_fma(lag, 0.5, magic);
    const flow_relaxation r = relaxation_of(fluid, 1 / time, magic > 0 ? odd_rate : 1 / time);
    relax_pairs(values, &m, &r);
}

/* The regularized collision keeps the shear stress P, and no other moment about the flow's own velocity. The
 * equilibrium that goes with that is a product of a factor for each axis, and the populations become
 *
 *   w excess + (1 + 1/2 force . d/du + 1/2 P : d2/du2) product. */
typedef struct {
    tufa_real weight, value, slope; /* the factor at rest, the factor, and its derivative */
    tufa_real gain;                 /* value - weight, as stored */
    tufa_real kick;                 /* what the force and the stress along this axis add */
} factor;

TUFA_INLINE factor factor_of(const moments *m, const stress *kept, const flow_fluid *fluid, int axis, int c)
{
    const tufa_real half_curve = c ? REAL(0.5) : -1, u = m->u[axis], lead = plus_signed(u, c, 1);
    factor x = {REAL(c ? 1.0 / 6 : 2.0 / 3), 0, (lead + u) * half_curve, lead * half_curve * m->j[axis], 0};
    x.value = tufa_fma(lead * half_curve, u, x.weight);
    x.kick = tufa_fma(fluid->force[axis] * REAL(0.5), x.slope, kept->at[axis][axis] * half_curve);
    return x;
}

/* The population of velocity (cx, cy, cz). Summing gains, and not subtracting the weight at the end, keeps
 * the digits of slow flow. */
TUFA_INLINE tufa_real product_of(const moments *m, const stress *kept, const flow_fluid *fluid, int cx,
                                 int cy, int cz)
{
    const factor x = factor_of(m, kept, fluid, 0, cx), y = factor_of(m, kept, fluid, 1, cy);
    const tufa_real gain = tufa_fma(tufa_fma(m->excess, x.weight, x.gain), y.weight, x.value * y.gain);
    const tufa_real kick =
        tufa_fma(kept->at[0][1] * x.slope, y.slope, tufa_fma(x.kick, y.value, x.value * y.kick));
    if (FLOW_DIMS == 2)
        return gain + kick;
    const factor z = factor_of(m, kept, fluid, 2, cz);
    const tufa_real shear = tufa_fma(kept->at[0][2] * x.slope, y.value, kept->at[1][2] * x.value * y.slope);
    return tufa_fma(shear, z.slope,
                    tufa_fma(kick, z.value, tufa_fma(x.value * y.value, z.gain + z.kick, gain * z.weight)));
}

/* A set without corners keeps every moment that it can hold, if each corner's population is added to the
 * edges beside it and taken from the axes. */
TUFA_INLINE tufa_real fold_corners(tufa_real population, const tufa_real *corners, int q)
{
    const int sign = (VELOCITY(q, 0) + VELOCITY(q, 1) + VELOCITY(q, 2)) % 2 ? -1 : 1;
    TUFA_UNROLL
    for (int k = 0; k < 8; k++) {
        bool is_beside = true;
        FOR_AXES (a)
            is_beside &= VELOCITY(q, a) != (k >> a & 1 ? -1 : 1);
        population = plus_signed(population, is_beside ? sign : 0, corners[k]);
    }
    return population;
}

/* The size of the third moments that the collision drops, which follow the velocity's second differences.
 * Added to the relaxation time, it damps what the grid cannot resolve, as in a lid's corners, and little
 * else. */
TUFA_INLINE tufa_real roughness_of(const tufa_real *f, const moments *m, const stress *s,
                                   const flow_fluid *fluid)
{
    tufa_real square = 0;
    FOR_AXES (a) {
        FOR_AXES (b) {
            if (a == b)
                continue;
            const tufa_real u = m->u[a], carried = tufa_fma(u, m->j[b], 2 * s->at[a][b]);
            tufa_real sum = tufa_fma(fluid->force[b], -0.5, m->j[b]) * REAL(1.0 / 3);
            sum = tufa_fma(u, carried, tufa_fma(m->u[b], s->at[a][a], sum));
            FOR_PAIRS (q)
                sum = plus_signed(sum, VELOCITY(q, a) ? -VELOCITY(q, b) : 0, f[q] - f[q + 1]);
            square = tufa_fma(sum, sum, square);
        }
    }
    return tufa_sqrt(square) * fluid->inertia;
}

TUFA_POINTWISE(FLOW_NAME(regularize), flow_params, .components = FLOW_Q)
{
    const flow_fluid *fluid = FLUID;
    const moments m = moments_of(values, fluid, 0.5);
    stress kept = stress_of(values, &m, fluid);
    const tufa_real share = 1 - 1 / (eddy_time(&kept, fluid) + roughness_of(values, &m, &kept, fluid));
    const tufa_real bulk = (kept.at[0][0] + kept.at[1][1] + kept.at[2][2]) * REAL(1.0 / FLOW_DIMS);
    FOR_AXES (a)
        FOR_AXES (b)
            kept.at[a][b] = share * plus_signed(kept.at[a][b], -(a == b), bulk);

    tufa_real corners[8];
    total moving = NOTHING;
    TUFA_UNROLL
    for (int k = 0; k < 8; k++)
        corners[k] = product_of(&m, &kept, fluid, k & 1 ? 1 : -1, k & 2 ? 1 : -1, k & 4 ? 1 : -1);
    TUFA_UNROLL
    for (int q = 1; q < FLOW_Q; q++) {
        const tufa_real own = product_of(&m, &kept, fluid, VELOCITY(q, 0), VELOCITY(q, 1), VELOCITY(q, 2));
        moving.parts[q % 3] += values[q] = FLOW_Q == 19 ? fold_corners(own, corners, q) : own;
    }
    values[0] = rest_population(&m, total_of(&moving));
}
