/* Cartesian expansions of g(s) = 1 / sqrt(s^2 + softening^2). For a source at s + y and a target at x,
 *
 *   g(s + y - x) = sum over m and n of  y^m / m!  (-x)^n / n!  D[m + n],   D[k] the k-th derivative of g at
 * s,
 *
 * up to |m| + |n| = TF_ORDER. Traces are kept, so softening is exact. A term stands at tufa_moment_index of
 * its powers; every loop has fixed bounds, so that it unrolls and the index arithmetic vanishes. */
#ifndef TF_EXPANSION_H
#define TF_EXPANSION_H

#include "long_range/lanes.h"

#define TF_ORDER (TF_WIDE ? TF_DOUBLE_ORDER : TF_FLOAT_ORDER)
#define TERMS_UP_TO(degree) (((degree) + 1) * ((degree) + 2) * ((degree) + 3) / 6)

enum {
    LOWEST = TF_DIPOLES,     /* the degree of a single source's moments */
    NEEDED = 1 + TF_DIPOLES, /* and of the derivatives that a target needs */
    TERMS = TERMS_UP_TO(TF_ORDER),
    MOMENT_ORDER = TF_ORDER - 1, /* those of the next would exert no force */
    MOMENTS = TERMS_UP_TO(MOMENT_ORDER),
    MOMENT_QUADS = (MOMENTS + 3) / 4,
};

/* The terms whose degree lies from `lowest` to `highest`. */
// NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument
#define FOR_TERMS(k, lowest, highest) \
    UNROLLED for (int k = TERMS_UP_TO((lowest) - 1); (k) < TERMS_UP_TO(highest); (k)++)
// NOLINTEND(bugprone-macro-parentheses)

TF_INLINE int degree_of(int k)
{
    return (k >= 1) + (k >= 4) + (k >= 10) + (k >= 20) + (k >= 35) + (k >= 56);
}

/* The powers of y and z together. */
TF_INLINE int yz_of(int k)
{
    const int rank = k - TERMS_UP_TO(degree_of(k) - 1);
    return (rank >= 1) + (rank >= 3) + (rank >= 6) + (rank >= 10) + (rank >= 15) + (rank >= 21);
}

TF_INLINE int power_of(int k, int axis)
{
    const int degree = degree_of(k), yz = yz_of(k), z = k - TERMS_UP_TO(degree - 1) - yz * (yz + 1) / 2;
    return axis == 0 ? degree - yz : axis == 1 ? yz - z : z;
}

/* In a form whose parts the terms of a loop share, or nvcc finds the loop too long to unroll. */
TF_INLINE int product_of(int j, int k)
{
    const int degree = degree_of(j) + degree_of(k), yz = yz_of(j) + yz_of(k);
    return TERMS_UP_TO(degree - 1) + yz * (yz + 1) / 2 + power_of(j, 2) + power_of(k, 2);
}

TF_INLINE int lowered(int k, int axis)
{
    return tufa_moment_index(power_of(k, 0) - (axis == 0), power_of(k, 1) - (axis == 1),
                             power_of(k, 2) - (axis == 2));
}

/* The axis to build a term along: one of power 1 takes the fewest operations. */
TF_INLINE int axis_to_lower(int k)
{
    const int x = power_of(k, 0), y = power_of(k, 1), z = power_of(k, 2);
    return x == 1 ? 0 : y == 1 ? 1 : z ? 2 : y ? 1 : 0;
}

/* About the centre of mass, the moments of degree 1 are 0. */
TF_INLINE bool has_moment(int k)
{
    return TF_DIPOLES ? k > 0 : degree_of(k) != 1;
}

/* x^k / k! */
TF_INLINE void find_monomials(const lanes x[3], int degree, lanes monomials[])
{
    monomials[0] = every_lane(1);
    FOR_TERMS (k, 1, degree) {
        const int axis = axis_to_lower(k);
        monomials[k] = monomials[lowered(k, axis)] * (x[axis] * ((real)1 / (real)power_of(k, axis)));
    }
}

/* D[k] / g^(|k| + 1), from u = s g. Each round takes the derivatives of g with respect to s^2 / 2 one lower,
 * and those with respect to s one higher (the recurrence of McMurchie and Davidson). */
TF_INLINE void find_derivatives(const lanes u[3], lanes derivatives[TERMS])
{
    const real radial[] = {1, -1, 3, -15, 105, -945, 10395};
    UNROLLED
    for (int round = 0; round <= TF_ORDER; round++) {
        UNROLLED
        for (int k = TERMS - 1; k > 0; k--) {
            if (degree_of(k) > round)
                continue;
            const int axis = axis_to_lower(k), below = lowered(k, axis), power = power_of(below, axis);
            derivatives[k] = u[axis] * derivatives[below];
            if (power)
                derivatives[k] += (real)power * derivatives[lowered(below, axis)];
        }
        derivatives[0] = every_lane(radial[TF_ORDER - round]);
    }
}

/* Sources about a centre. Lengths in the moments are in units of the radius, which keeps them near 1. */
typedef struct {
    lanes offset[3], radius;
    lanes moments[4 * MOMENT_QUADS];
} multipole;

/* Takes the lengths in moments up to a degree into another unit, in which the radius is `radius`. */
TF_INLINE void rescale(const lanes moments[], int degree, lanes radius, lanes scaled[])
{
    lanes powers[TF_ORDER];
    powers[LOWEST] = every_lane(1);
    UNROLLED
    for (int n = LOWEST + 1; n <= degree; n++)
        powers[n] = powers[n - 1] * radius;
    FOR_TERMS (k, LOWEST, degree)
        scaled[k] = has_moment(k) ? moments[k] * powers[degree_of(k)] : every_lane(0);
}

/* Adds a part's moments, of which only those up to `degree` are not 0, to those about the origin. */
TF_INLINE void add_shifted(const multipole *part, int degree, lanes moments[MOMENTS])
{
    lanes scaled[MOMENTS], monomials[MOMENTS];
    rescale(part->moments, degree, part->radius, scaled);
    find_monomials(part->offset, MOMENT_ORDER - LOWEST, monomials);
    FOR_TERMS (m, LOWEST, degree) {
        FOR_TERMS (k, 0, MOMENT_ORDER) {
            if (degree_of(m) + degree_of(k) <= MOMENT_ORDER && has_moment(m) && has_moment(product_of(m, k)))
                moments[product_of(m, k)] += scaled[m] * monomials[k];
        }
    }
}

/* Adds to a local expansion's terms of some degrees. */
TF_INLINE void contract(const lanes moments[], const lanes derivatives[], const lanes factors[], int lowest,
                        int highest, lanes local[])
{
    const int last = TF_MIN(TF_ORDER - lowest, MOMENT_ORDER);
    FOR_TERMS (n, lowest, highest) {
        lanes sum = every_lane(-(real)0);
        FOR_TERMS (m, LOWEST, last) {
            if (degree_of(m) + degree_of(n) <= TF_ORDER && has_moment(m))
                sum += moments[m] * derivatives[product_of(m, n)];
        }
        local[n] += sum * factors[degree_of(n)];
    }
}

/* Adds the derivatives of the sources' potential at the point that they lie `s` from: all of them, or only
 * those that a target there needs. */
TF_INLINE void add_local(const multipole *sources, const lanes s[3], real softening2, bool all, lanes local[])
{
    const lanes g = inverse_roots(softening2 + s[0] * s[0] + s[1] * s[1] + s[2] * s[2]);
    const lanes u[3] = {s[0] * g, s[1] * g, s[2] * g};
    lanes derivatives[TERMS], scaled[MOMENTS], factors[TF_ORDER + 1];
    find_derivatives(u, derivatives);
    rescale(sources->moments, MOMENT_ORDER, sources->radius * g, scaled);
    factors[0] = TF_DIPOLES ? g * g : g;
    UNROLLED
    for (int degree = 1; degree <= TF_ORDER; degree++)
        factors[degree] = factors[degree - 1] * g;
    contract(scaled, derivatives, factors, 0, NEEDED, local);
    if (!all)
        return;
    /* As one loop, these would be too long for nvcc to unroll. */
    contract(scaled, derivatives, factors, NEEDED + 1, 3, local);
    contract(scaled, derivatives, factors, 4, TF_ORDER - LOWEST, local);
}

/* Moves a local expansion to x, keeping the derivatives that a target needs. */
TF_INLINE void evaluate_local(const real local[TERMS], const lanes x[3], lanes derivatives[])
{
    const lanes back[3] = {-x[0], -x[1], -x[2]};
    lanes monomials[TERMS];
    find_monomials(back, TF_ORDER - LOWEST, monomials);
    FOR_TERMS (k, 0, NEEDED) {
        derivatives[k] = every_lane(local[k]);
        FOR_TERMS (n, 1, TF_ORDER - LOWEST) {
            if (degree_of(k) + degree_of(n) <= TF_ORDER - LOWEST)
                derivatives[k] += monomials[n] * local[product_of(k, n)];
        }
    }
}

#endif
