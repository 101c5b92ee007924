#ifndef LEVEL_SET_STATE_H
#define LEVEL_SET_STATE_H

#include <tufa/edit.h>
#include <tufa/level_set.h>
#include <tufa/sweep.h>

#include "../try.h"
#include "stencils.h"

/* The band is the cells within BAND_CORE of the surface, and BAND_REACH more along all axes at once. WENO5
 * needs the core on both sides, so the surface can travel that reach along each axis before the band must
 * follow. */
enum {
    BAND_CORE = 4,
    BAND_REACH = 4,
};

extern const tufa_stencil tf_level_advect, tf_level_smooth, tf_level_move, tf_level_redistance, tf_level_flow,
    tf_level_survey, tf_level_share, tf_level_size;

enum {
    STEPPER,
    REDISTANCER,
    SURVEYOR,
    STIRRER, /* writes the built-in velocity, if there is one */
    SWEEP_COUNT,
};

/* Since the band was last centred. */
typedef struct {
    double time, distance; /* the latter leaves out motion by curvature */
} level_drift;

struct tufa_level_set {
    tufa_context *context;
    tufa_grid *grid;
    tufa_level_set_options options;
    tufa_level_set_state state;

    tufa_field *phi, *scratch, *velocity;
    tufa_sweep *sweeps[SWEEP_COUNT];

    double greatest_sum, greatest_speed; /* of the velocity */
    level_drift drift;
    bool filled; /* the last cells that the band had were mostly inside, as all are if the surface has gone */
};

/* Seconds on a steady clock. */
double tf_level_clock(void);

/* Brings the velocity to a time. */
tufa_status tf_level_set_velocity(tufa_level_set *set, double time);

/* Finds the greatest speeds, and whether a surface is left. */
tufa_status tf_level_take_survey(tufa_level_set *set);

/* Centres the band on the surface. */
tufa_status tf_level_move_band(tufa_level_set *set);

/* The same, and then redistances. */
tufa_status tf_level_update_band(tufa_level_set *set);

#endif
