#include "tank.h"

#include <stdlib.h>

tank tank_make(tufa_backend backend, const scene_spec *spec)
{
    tank made = {.context = test_context(backend), .scene = scene_make(spec)};
    made.grid = scene_grid(&made.scene, made.context);
    made.values = test_allocate(made.scene.cells, sizeof *made.values);
    return made;
}

void tank_free(tank *tank)
{
    tufa_solute_destroy(tank->solute);
    tufa_field_destroy(tank->concentration);
    tufa_flow_destroy(tank->flow);
    tufa_grid_destroy(tank->grid);
    tufa_context_destroy(tank->context);
    scene_free(&tank->scene);
    free(tank->values);
}

void tank_fill(tank *tank, const tufa_flow_options *options)
{
    ASSERT_OK(tank->context, tufa_flow_create(tank->grid, options, &tank->flow));
}

void tank_drift(tank *tank, const double velocity[3])
{
    const int dims = tufa_flow_components(tank->flow, TUFA_VELOCITY);
    tufa_field *field;
    ASSERT_OK(tank->context, tufa_field_create(tank->grid, TUFA_F64, dims, &field));
    for (int axis = 0; axis < dims; axis++)
        ASSERT_OK(tank->context, tufa_field_fill(field, axis, velocity[axis]));
    ASSERT_OK(tank->context, tufa_flow_start(tank->flow, NULL, field));
    tufa_field_destroy(field);
}

void tank_dissolve(tank *tank, tufa_type type, double diffusivity)
{
    tank->concentration = scene_field(&tank->scene, tank->grid, type, 1, tank->values);
    ASSERT_OK(tank->context, tufa_solute_create(tank->flow, tank->concentration, diffusivity, &tank->solute));
}

void tank_advance(tank *tank, double duration)
{
    ASSERT_OK(tank->context, tufa_solute_advance(tank->solute, duration));
    scene_read(&tank->scene, tank->concentration, tank->values);
}

double tank_amount(const tank *tank)
{
    double amount;
    ASSERT_OK(tank->context, tufa_solute_amount(tank->solute, &amount));
    return amount;
}

tufa_solute_outflow tank_outflow(const tank *tank, int boundary)
{
    tufa_solute_outflow outflow;
    ASSERT_OK(tank->context, tufa_solute_measure_outflow(tank->solute, boundary, &outflow));
    return outflow;
}
