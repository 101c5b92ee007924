/* Checks a flow's options. */
#include <math.h>

#include "state.h"

tufa_flow_options tufa_flow_defaults(void)
{
    return (tufa_flow_options){.type = TUFA_F32};
}

tufa_status tf_flow_check_vector(const tufa_flow *flow, const double vector[3], const char *name)
{
    if (!vector || !isfinite(vector[0]) || !isfinite(vector[1]) || !isfinite(vector[2]))
        return REFUSE(flow, "the %s must be three finite numbers", name);
    if (flow->options.velocities->dims == 2 && vector[2] != 0)
        return REFUSE(flow, "in 2D, the %s must be 0 along z", name);
    return TUFA_OK;
}

tufa_status tf_flow_check_velocity(const tufa_flow *flow, const double velocity[3])
{
    TRY(tf_flow_check_vector(flow, velocity, "velocity of a boundary"));
    const double speed = hypot(hypot(velocity[0], velocity[1]), velocity[2]);
    if (!flow->options.creeping && 3 * speed * speed >= 1)
        return REFUSE(
            flow,
            "a boundary's velocity of %g cells a step is above the lattice's speed of sound, 0.577: "
            "keep it near 0.1 or below",
            speed);
    return TUFA_OK;
}

static tufa_status adopt_velocities(tufa_flow *flow, int dims)
{
    static const struct {
        const tufa_velocity_set *velocities;
        const flow_callbacks *callbacks;
    } models[] = {{&tufa_d2q9, &tf_d2q9_callbacks},
                  {&tufa_d3q19, &tf_d3q19_callbacks},
                  {&tufa_d3q27, &tf_d3q27_callbacks}};
    const tufa_velocity_set *asked = flow->options.velocities;
    for (size_t i = 0; i < sizeof models / sizeof *models; i++) {
        if (models[i].velocities->dims == dims && (!asked || asked == models[i].velocities)) {
            flow->options.velocities = models[i].velocities;
            flow->callbacks = models[i].callbacks;
            return TUFA_OK;
        }
    }
    return REFUSE(
        flow,
        "a flow takes the velocity set tufa_d2q9 on a 2D grid, and tufa_d3q19 or tufa_d3q27 on a 3D "
        "one; this grid is %dD",
        dims);
}

static tufa_status adopt_fluid(tufa_flow *flow)
{
    tufa_flow_options *options = &flow->options;
    options->viscosity = options->viscosity == 0 ? 1.0 / 6 : options->viscosity;
    options->magic = options->magic == 0 ? 3.0 / 16 : options->magic;
    if ((unsigned)options->collision > TUFA_REGULARIZED)
        return REFUSE(flow, "the collision is unknown");
    if (!(options->viscosity > 0 && isfinite(options->viscosity)))
        return REFUSE(flow, "the viscosity must be positive and finite, not %g", options->viscosity);
    if (!(options->magic > 0 && isfinite(options->magic)))
        return REFUSE(flow, "the magic number must be positive and finite, not %g", options->magic);
    if (!(options->smagorinsky >= 0 && isfinite(options->smagorinsky)))
        return REFUSE(flow, "the Smagorinsky constant must be finite and not negative, not %g",
                      options->smagorinsky);
    if (options->creeping && (options->collision == TUFA_REGULARIZED || options->smagorinsky > 0))
        return REFUSE(flow, "creeping flow takes the TRT or BGK collision, and no Smagorinsky constant");
    return tf_flow_check_vector(flow, options->force, "force");
}

static tufa_status check_boundary(const tufa_flow *flow, const tufa_flow_boundary *boundary)
{
    const tufa_flow_condition condition = boundary->condition;
    if ((unsigned)condition > TUFA_FLOW_SLIP)
        return REFUSE(flow, "a boundary has an unknown condition");
    TRY(tf_flow_check_velocity(flow, boundary->velocity));
    if (condition != TUFA_FLOW_WALL && condition != TUFA_FLOW_INLET && tf_boundary_moves(boundary))
        return REFUSE(flow, "only a wall or an inlet takes a velocity or a profile");
    if (!isfinite(boundary->pressure))
        return REFUSE(flow, "the pressure of a boundary must be finite");
    if (condition != TUFA_FLOW_PRESSURE && condition != TUFA_FLOW_OUTFLOW && boundary->pressure != 0)
        return REFUSE(flow, "only a pressure boundary or an outflow takes a pressure");
    return TUFA_OK;
}

static tufa_status adopt_boundaries(tufa_flow *flow)
{
    tufa_flow_options *options = &flow->options;
    const int count = options->boundary_count;
    if (count < 0 || count > TUFA_MAX_LATTICE_BOUNDARIES || (count && !options->boundaries))
        return REFUSE(flow, "a flow takes a list of 0 to %d boundaries", TUFA_MAX_LATTICE_BOUNDARIES);
    for (int i = 0; i < count; i++) {
        TRY(check_boundary(flow, &options->boundaries[i]));
        flow->boundaries[i] = options->boundaries[i];
    }
    options->boundaries = flow->boundaries;
    return TUFA_OK;
}

tufa_status tf_flow_adopt_options(tufa_flow *flow, const tufa_flow_options *options, int dims)
{
    flow->options = options ? *options : tufa_flow_defaults();
    if (flow->options.labels)
        tufa_field_retain(flow->options.labels);
    TRY(adopt_velocities(flow, dims));
    TRY(adopt_fluid(flow));
    return adopt_boundaries(flow);
}
