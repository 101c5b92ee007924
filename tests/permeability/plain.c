/* Against a plain dense lattice Boltzmann loop in double. It holds the two faces at different pressures,
 * starts from rest, and takes its permeability from the mean velocity after many steps. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "permeability/solve.h"

constexpr double viscosity = 0.1;
constexpr double inlet_pressure = 1;
constexpr double magic = 0.15;

typedef struct {
    const tufa_volume *volume;
    const tufa_velocity_set *set;
    tufa_permeability_options options;
    double (*f)[TUFA_MAX_DIRECTIONS], (*next)[TUFA_MAX_DIRECTIONS];
} plain_flow;

/* -1 for a cell that holds no fluid. */
static int64_t index_of(const plain_flow *flow, tufa_point cell)
{
    const int32_t *size = flow->volume->array.box.hi;
    int32_t *at = cell.at;
    for (int axis = 0; axis < 3; axis++)
        if (flow->options.periodic[axis])
            at[axis] = (at[axis] + size[axis]) % size[axis];
    if (!tufa_box_contains(&flow->volume->array.box, at[0], at[1], at[2]) ||
        !*sample_cell(flow->volume, at[0], at[1], at[2]))
        return -1;
    return at[0] + (int64_t)size[0] * (at[1] + size[1] * at[2]);
}

/* Returns the density. */
static double moments_of(const tufa_velocity_set *set, const double *f, double u[3])
{
    double density = u[0] = u[1] = u[2] = 0;
    for (int q = 0; q < set->count; q++) {
        density += f[q];
        for (int axis = 0; axis < 3; axis++)
            u[axis] += set->directions[q].velocity[axis] * f[q];
    }
    return density;
}

static int mirrored(const tufa_velocity_set *set, int q, int axis)
{
    int image[3], found = 0;
    memcpy(image, set->directions[q].velocity, sizeof image);
    image[axis] = -image[axis];
    while (memcmp(image, set->directions[found].velocity, sizeof image) != 0)
        found++;
    return found;
}

/* Past an end, the flow is its own mirror image, negated about that end's pressure. */
static void send(const plain_flow *flow, tufa_point from, int q, double value)
{
    const int axis = flow->options.axis, *c = flow->set->directions[q].velocity;
    tufa_point to = {{from.at[0] + c[0], from.at[1] + c[1], from.at[2] + c[2]}};
    const bool at_inlet = to.at[axis] < 0,
               at_end = at_inlet || to.at[axis] == flow->volume->array.box.hi[axis];
    to.at[axis] = at_end ? from.at[axis] : to.at[axis];
    const int64_t target = index_of(flow, to);
    if (target < 0)
        flow->next[index_of(flow, from)][tufa_opposite(q)] = value;
    else if (at_end)
        flow->next[target][mirrored(flow->set, q, axis)] =
            (at_inlet ? 6 * flow->set->directions[q].weight * inlet_pressure : 0) - value;
    else
        flow->next[target][q] = value;
}

static void step_cell(const plain_flow *flow, tufa_point cell)
{
    const double even_rate = 1 / (3 * viscosity + 0.5), odd_rate = 1 / (magic / (3 * viscosity) + 0.5);
    const double *f = flow->f[index_of(flow, cell)];
    double u[3];
    const double density = moments_of(flow->set, f, u);
    for (int q = 0; q < flow->set->count; q++) {
        const int *c = flow->set->directions[q].velocity;
        const double weight = flow->set->directions[q].weight, other = f[tufa_opposite(q)];
        const double even = (f[q] + other) / 2 - weight * density;
        const double odd = (f[q] - other) / 2 - 3 * weight * (c[0] * u[0] + c[1] * u[1] + c[2] * u[2]);
        send(flow, cell, q, f[q] - even_rate * even - odd_rate * odd);
    }
}

/* Returns the superficial velocity. */
static double run_plainly(plain_flow *flow, int steps)
{
    const int64_t cells = tufa_box_volume(&flow->volume->array.box);
    for (int step = 0; step < steps; step++) {
        FOR_EACH_VOXEL(flow->volume)
        {
            if (*sample_cell(flow->volume, x, y, z))
                step_cell(flow, (tufa_point){{x, y, z}});
        }
        /* Lagging a little damps the modes of period two, and leaves the steady state as it is. */
        for (int64_t cell = 0; cell < cells; cell++)
            for (int q = 0; q < flow->set->count; q++)
                flow->f[cell][q] += 0.9 * (flow->next[cell][q] - flow->f[cell][q]);
    }
    double sum = 0, u[3];
    for (int64_t cell = 0; cell < cells; cell++) {
        moments_of(flow->set, flow->f[cell], u);
        sum += u[flow->options.axis];
    }
    return sum / (double)cells;
}

/* The root mean square of the difference from the pressure, or else from the velocity. */
static double distance_from(const plain_flow *flow, tufa_context *context, const tufa_field *field,
                            double scale)
{
    const int components = tufa_field_components(field);
    tufa_volume *values = nullptr;
    ASSERT_OK(context, tufa_volume_create(context, flow->volume->dims, flow->volume->array.box.hi, TUFA_F64,
                                          components, &values));
    ASSERT_OK(context, tufa_field_export(field, 0, &values->array, NAN));
    double squares = 0, u[3];
    FOR_EACH_VOXEL(values)
    {
        for (int f = 0; f < components && !isnan(value_at(values, x, y, z, f)); f++) {
            const double pressure =
                moments_of(flow->set, flow->f[index_of(flow, (tufa_point){{x, y, z}})], u) / 3;
            squares += pow(value_at(values, x, y, z, f) - (components == 1 ? pressure : u[f]) / scale, 2);
        }
    }
    tufa_volume_destroy(values);
    return sqrt(squares / (double)tufa_grid_active_count(tufa_field_grid(field)));
}

static void compare(tufa_context *context, const tufa_volume *volume, int axis, bool periodic)
{
    const int64_t cells = tufa_box_volume(&volume->array.box);
    plain_flow flow = {volume, volume->dims == 3 ? &tufa_d3q19 : &tufa_d2q9, flow_along(axis, 1e-5),
                       test_allocate(cells, sizeof *flow.f), test_allocate(cells, sizeof *flow.f)};
    flow.options.periodic[(axis + 1) % volume->dims] = periodic;
    flow.options.keep_fields = true;
    flow.options.magic = magic;
    const double velocity = run_plainly(&flow, volume->dims == 3 ? 600 : 2000);

    const tufa_permeability_result result = flow_converge(context, volume, flow.options);
    ASSERT_NEAR(result.voxel2, viscosity * velocity * volume->array.box.hi[axis] / inlet_pressure, 2e-5);
    cr_assert_lt(distance_from(&flow, context, result.pressure, inlet_pressure), 2e-3);
    cr_assert_lt(distance_from(&flow, context, result.velocity, velocity), 1e-2);
    tufa_field_destroy(result.pressure);
    tufa_field_destroy(result.velocity);
    free(flow.f);
    free(flow.next);
}

BACKEND_TEST(permeability_plain, each_axis_of_an_asymmetric_volume)
{
    tufa_context *context = test_context(backend);
    for (int32_t depth = 0; depth <= 6; depth += 6) {
        tufa_volume *volume = open_sample(context, 11, 9, depth);
        sample_fill(volume, (tufa_box){{0, 0, 0}, {3, 2, 4}}, 0);
        sample_fill(volume, (tufa_box){{5, 3, 0}, {8, 7, 2}}, 0);
        sample_fill(volume, (tufa_box){{9, 8, 0}, {11, 9, 5}}, 0);
        sample_fill(volume, (tufa_box){{2, 5, 3}, {5, 9, 6}}, 0);
        for (int run = 0; run < 2 * volume->dims; run++)
            compare(context, volume, run / 2, run % 2);
        tufa_volume_destroy(volume);
    }
    tufa_context_destroy(context);
}
