/* A pointwise callback sees one cell alone, as plain arrays, and so can work in place. Lattices run them.
 * A file that includes <tufa/kernel.h> defines one with
 *
 *   TUFA_POINTWISE(name, params_type, .components = 19, .coefficients = 3) { body }
 *
 * The body sees `tufa_real values[components]`, which it updates, `const tufa_real coefficients[]`,
 * `int64_t step` and `params`. Put TUFA_UNROLL before loops over these arrays, so that they stay in
 * registers. */
#ifndef TUFA_POINTWISE_H
#define TUFA_POINTWISE_H

#include <tufa/stencil.h>

TUFA_BEGIN_DECLS

typedef struct {
    int components, coefficients; /* up to TUFA_MAX_COMPONENTS each */
} tufa_pointwise_spec;

/* Made by TUFA_POINTWISE. Only `name` and `spec` are for users to read. */
typedef struct {
    const char *name;
    tufa_pointwise_spec spec;
    size_t params_size;
    const struct tufa_pointwise_code *code;
} tufa_pointwise;

/* What a lattice's boundary rule knows of the link that leaves a cell in one direction. */
typedef struct {
    int boundary; /* the number of the boundary that it ends on, or TUFA_NO_BOUNDARY */
    int returns;  /* the direction in which its population comes back */
    int image;    /* the same, but where it meets mirrors of lower priority too, without their reversals */
} tufa_link_end;

#define TUFA_NO_BOUNDARY (-1)

/* For boundary rules, whose coefficients are two for each of `count` directions. */
#define tufa_link_end_of(coefficients, direction) tufa_link_unpack_((int)(coefficients)[direction])
#define tufa_link_value_of(coefficients, count, direction) (coefficients)[(count) + (direction)]

TUFA_INLINE int tufa_link_pack_(tufa_link_end end)
{
    return (end.boundary + 1) << 10 | end.image << 5 | end.returns;
}

TUFA_INLINE tufa_link_end tufa_link_unpack_(int packed)
{
    const tufa_link_end end = {(packed >> 10) - 1, packed & 31, packed >> 5 & 31};
    return end;
}

TUFA_END_DECLS

#endif
