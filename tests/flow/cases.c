#include "flow/cases.h"

#include <string.h>

fluid_state slit_state(const double position[3], const void *user)
{
    const slit_flow *slit = user;
    const double y = position[1] / slit->gap;
    return (fluid_state){slit->pressure + slit->gradient * position[0],
                         {4 * slit->peak * y * (1 - y) + slit->slip + slit->lid * y}};
}

void slit_profile(const double position[3], double velocity[3], void *user)
{
    const fluid_state state = slit_state(position, user);
    memcpy(velocity, state.velocity, sizeof state.velocity);
}

double slit_drive(const slit_flow *slit, double viscosity)
{
    return 8 * viscosity * slit->peak / (slit->gap * slit->gap);
}

static int32_t depth_for(const tufa_velocity_set *set)
{
    return set && set->dims == 3 ? 1 : 0;
}

tank slit_tank(tufa_context *context, const tufa_velocity_set *set, int32_t length, int32_t gap,
               bool periodic)
{
    return tank_make(context,
                     &(scene_spec){{length, gap, depth_for(set)}, FULL, .periodic = periodic ? "xz" : "z"});
}

fluid_state vortex_state(const double position[3], const void *user)
{
    const vortex_flow *vortex = user;
    const double k = 2 * M_PI / vortex->size, x = k * position[0], y = k * position[1];
    const double u = vortex->speed * exp(-2 * vortex->viscosity * k * k * vortex->time);
    return (fluid_state){u * u / 4 * (cos(2 * x) + cos(2 * y)), {u * sin(x) * cos(y), -u * cos(x) * sin(y)}};
}

tank vortex_tank(tufa_context *context, const vortex_flow *vortex, tufa_flow_options options)
{
    tank made = tank_make(
        context,
        &(scene_spec){{vortex->size, vortex->size, depth_for(options.velocities)}, FULL, .periodic = "xyz"});
    options.viscosity = vortex->viscosity;
    tank_fill(&made, &options);
    tank_apply(&made, tufa_flow_start, vortex_state, &(vortex_flow){vortex->size, .speed = vortex->speed});
    tank_run(&made, (int64_t)vortex->time);
    return made;
}

tank cavity_tank(tufa_context *context, int32_t size, double lid, tufa_flow_options options)
{
    tank made = slit_tank(context, options.velocities, size, size, false);
    options.boundaries = &(tufa_flow_boundary){TUFA_AT_Y_HIGH, TUFA_FLOW_WALL, .velocity = {lid}};
    options.boundary_count = 1;
    tank_fill(&made, &options);
    return made;
}
