#include "bath.h"

#include <stdlib.h>

bath bath_make(tufa_backend backend, const scene_spec *spec)
{
    bath made = {.context = test_context(backend), .scene = scene_make(spec)};
    made.grid = scene_grid(&made.scene, made.context);
    made.values = test_allocate(made.scene.cells, sizeof *made.values);
    return made;
}

void bath_free(bath *bath)
{
    tufa_solute_destroy(bath->solute);
    tufa_field_destroy(bath->concentration);
    tufa_flow_destroy(bath->flow);
    tufa_grid_destroy(bath->grid);
    tufa_context_destroy(bath->context);
    scene_free(&bath->scene);
    free(bath->values);
}

void bath_fill(bath *bath, const tufa_flow_options *options)
{
    ASSERT_OK(bath->context, tufa_flow_create(bath->grid, options, &bath->flow));
}

void bath_drift(bath *bath, const double velocity[3])
{
    const int dims = tufa_flow_components(bath->flow, TUFA_FLUID_VELOCITY);
    tufa_field *field;
    ASSERT_OK(bath->context, tufa_field_create(bath->grid, TUFA_F64, dims, &field));
    for (int axis = 0; axis < dims; axis++)
        ASSERT_OK(bath->context, tufa_field_fill(field, axis, velocity[axis]));
    ASSERT_OK(bath->context, tufa_flow_start(bath->flow, nullptr, field));
    tufa_field_destroy(field);
}

void bath_dissolve(bath *bath, tufa_type type, double diffusivity)
{
    bath->concentration = scene_field(&bath->scene, bath->grid, type, 1, bath->values);
    ASSERT_OK(bath->context, tufa_solute_create(bath->flow, bath->concentration, diffusivity, &bath->solute));
}

void bath_advance(bath *bath, double duration)
{
    ASSERT_OK(bath->context, tufa_solute_advance(bath->solute, duration));
    scene_read(&bath->scene, bath->concentration, bath->values);
}

double bath_amount(const bath *bath)
{
    double amount;
    ASSERT_OK(bath->context, tufa_solute_amount(bath->solute, &amount));
    return amount;
}

tufa_solute_outflow bath_outflow(const bath *bath, int boundary)
{
    tufa_solute_outflow outflow;
    ASSERT_OK(bath->context, tufa_solute_measure_outflow(bath->solute, boundary, &outflow));
    return outflow;
}
