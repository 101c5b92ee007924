/* What the level set's stencils and its host code agree on. */
#ifndef LEVEL_SET_STENCILS_H
#define LEVEL_SET_STENCILS_H

#include <tufa/embed.h>
#include <tufa/stencil.h>

TUFA_EMBED(__FILE__)

/* The offset of the cell so many cells along an axis. */
#define ALONG(axis, cells) (cells) * ((axis) == 0), (cells) * ((axis) == 1), (cells) * ((axis) == 2)

enum {
    LEVEL_STAGES = 3,
    LEVEL_MOST_STEPS = 16, /* in one run of a sweep */
};

/* A step's components are phi, and phi as it was before the step. Its coefficients are the velocity. */
typedef struct {
    int64_t first_stage; /* the number of the sweep's step that begins this run */
    double dt, normal_speed, curvature;
    double paces[LEVEL_MOST_STEPS * LEVEL_STAGES]; /* the factor on the velocity, in each stage */
} level_step_params;

typedef struct {
    int64_t first_pass;
    double dt;
} level_redistance_params;

/* As in tufa_level_set_flow. */
typedef struct {
    double translation[3], rotation[3], centre[3], deformation;
} level_flow_params;

/* What a survey finds. */
enum {
    LEVEL_GREATEST_SUM,   /* of |u| + |v| + |w| */
    LEVEL_GREATEST_SPEED, /* along any one axis */
    LEVEL_CROSSING,       /* 1 if phi changes sign anywhere */
    LEVEL_BALANCE,        /* the sum of phi */
};

typedef struct {
    tufa_box box;
} level_size_params;

/* The sums that give the size. */
enum {
    LEVEL_AREA,
    LEVEL_VOLUME,
    LEVEL_HAS_CORNER,
};

#endif
