/* What the flow's host code and its callbacks agree on. */
#ifndef FLOW_PARAMS_H
#define FLOW_PARAMS_H

#include <tufa/embed.h>
#include <tufa/pointwise.h>

TUFA_EMBED(__FILE__)

/* As in tufa_flow_condition. */
enum {
    FLOW_PRESSURE = 2,
    FLOW_OUTFLOW = 3,
    FLOW_BOUNDARY_ROOM = 256,
};

/* A stored population is (f - weight) * scale. So are all sums of them, and all that is added to them. */
#define FLOW_FLUID(real)                                                                        \
    struct {                                                                                    \
        real even_rate, odd_rate; /* of the even and odd parts; the first sets the viscosity */ \
        real fluidity;            /* 1 / viscosity */                                           \
        real magic;               /* 0 for BGK */                                               \
        real eddy;                /* 18 sqrt(2) Smagorinsky's constant^2 / scale */             \
        real inertia;             /* 1 / scale, or 0 for creeping flow */                       \
        real force[3];                                                                          \
    }

#define FLOW_RELAXATION(real)                                                                            \
    struct {                                                                                             \
        real even_rate, even_kept, odd_kept; /* what is kept of a pair's sum and difference */           \
        real even_gain, odd_gain, even_push[3], odd_push[3]; /* the drives are gain * velocity + push */ \
    }

/* The GPU would spend a tenth of a step's instructions on converting these, so they come in both precisions.
 */
typedef FLOW_FLUID(double) flow_fluid_wide;
typedef FLOW_FLUID(float) flow_fluid_narrow;
typedef FLOW_RELAXATION(double) flow_relaxation_wide;
typedef FLOW_RELAXATION(float) flow_relaxation_narrow;

typedef struct {
    flow_fluid_wide fluid_wide;
    flow_fluid_narrow fluid_narrow;
    flow_relaxation_wide relaxation_wide;
    flow_relaxation_narrow relaxation_narrow;
    float factors[FLOW_BOUNDARY_ROOM];
    uint8_t conditions[FLOW_BOUNDARY_ROOM];
} flow_params;

/* Between a field's values and stored sums: one is gain * the other + offset. */
typedef struct {
    double gain, offset;
    flow_fluid_wide fluid_wide;
    flow_fluid_narrow fluid_narrow;
} flow_gauge;

typedef struct {
    void (*prepare)(flow_params *params); /* derives the relaxation from the fluid */
    const tufa_pointwise *relax, *relax_with_eddies, *regularize, *rule;
    const tufa_pointwise *read_pressure, *read_velocity, *add_pressure, *add_velocity;
} flow_callbacks;

#endif
