#include "permeability/pace.h"

#include <float.h>
#include <math.h>

#include <tufa/algebra.h>

/* Momentum crosses a pore in about width^2 / viscosity steps, and stress relaxes in about 3 viscosity. So the
 * best viscosity, and the steps, follow the width: here the root of the mean conductance. Both optima are
 * flat. */
constexpr double viscosity_a_width = 0.14;
constexpr double round_a_width = 15;
constexpr double shortest_round = 20;
/* About the most that velocity and pressure reach. The flow is linear, so this need only suit the types'
 * range. */
constexpr double amplitude = 0.02;

static tufa_status choose_speeds(const tf_darcy *darcy, double relaxation_time, tf_pace *pace)
{
    const tufa_grid *grid = darcy->conductance->grid;
    tufa_field_summary conductance;
    TF_TRY(tufa_field_summarize(darcy->conductance, 0, &conductance));
    const double width = sqrt(conductance.sum / (double)grid->active_count);
    pace->viscosity = relaxation_time > 0 ? (relaxation_time - 0.5) / 3 : viscosity_a_width * width;
    pace->force = amplitude / fmax(grid->topology.box.hi[darcy->axis], conductance.max / pace->viscosity);
    pace->round = shortest_round + round_a_width * width;
    return TUFA_OK;
}

tufa_status tf_pace_choose(const tf_darcy *darcy, tf_motion guess, double relaxation_time, tf_pace *pace)
{
    tufa_field_summary along;
    double pressures = 0, velocities = 0;
    TF_TRY(choose_speeds(darcy, relaxation_time, pace));
    TF_TRY(tufa_field_summarize(guess.velocity, darcy->axis, &along));
    TF_TRY(tufa_field_dot(guess.pressure, guess.pressure, &pressures));
    TF_TRY(tufa_field_dot(guess.velocity, guess.velocity, &velocities));
    /* Behind a very narrow throat, the sum may drown in rounding. */
    const double momentum = fmax(fabs(along.sum), FLT_MIN);
    pace->guess = momentum / (double)tufa_box_volume(&darcy->conductance->grid->topology.box);
    pace->store = (3 * pressures * pace->viscosity + velocities / pace->viscosity) / momentum;
    return TUFA_OK;
}

/* Each step's rounding changes the stored energy, and so competes with the force's work. The bound is nearly
 * reached where wide pores meet a narrow throat, since all their cells round alike. Half precision only
 * stores, and stays well below its epsilon. The velocity is summed from float in any case. */
double tf_pace_rounding(const tf_pace *pace, tufa_type type, double permeability)
{
    const double epsilon = type == TUFA_F64 ? DBL_EPSILON : type == TUFA_F32 ? FLT_EPSILON : 0x1p-13;
    return FLT_EPSILON / 2 + epsilon * (1 + pace->store * pace->guess / permeability);
}

tufa_type tf_pace_type(const tf_pace *pace, tufa_type type, double permeability, double tolerance)
{
    while (type != TUFA_F64 && tf_pace_rounding(pace, type, permeability) > tolerance / 2)
        type = type == TUFA_F16 ? TUFA_F32 : TUFA_F64;
    return type;
}
