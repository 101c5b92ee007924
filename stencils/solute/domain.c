/* Runs the solute's stencils within the flow's boundaries. */
#include "domain.h"

static tufa_boundary fixed_at(const solute_boundary *boundary, int component, double value)
{
    return (tufa_boundary){boundary->place, TUFA_FIXED_VALUE, value, 1U << component, boundary->label};
}

int tf_solute_list_boundaries(const solute_domain *domain, solute_reading reading,
                              tufa_boundary list[2 * TUFA_MAX_LATTICE_BOUNDARIES])
{
    int count = 0;
    for (int b = 0; b < domain->boundary_count; b++) {
        const solute_boundary *boundary = &domain->boundaries[b];
        switch (reading) {
        case SOLUTE_READ_OWN:
            list[count++] = (tufa_boundary){.place = boundary->place, .label = boundary->label};
            break;
        case SOLUTE_READ_OPEN: list[count++] = fixed_at(boundary, 0, boundary->open); break;
        case SOLUTE_READ_NUMBER: list[count++] = fixed_at(boundary, 0, b + 1); break;
        case SOLUTE_READ_SUPPLY:
            list[count++] = fixed_at(boundary, 0, boundary->concentration);
            list[count++] = fixed_at(boundary, 1, boundary->conductance);
            break;
        }
    }
    return count;
}

tufa_status tf_solute_sweep(const solute_domain *domain, const tufa_stencil *stencil, solute_reading reading,
                            tufa_sweep_options options, tufa_sweep **sweep)
{
    tufa_boundary boundaries[2 * TUFA_MAX_LATTICE_BOUNDARIES];
    options.boundary_count = tf_solute_list_boundaries(domain, reading, boundaries);
    options.boundaries = boundaries;
    options.labels = domain->labels;
    return tufa_sweep_create(domain->grid, stencil, &options, sweep);
}

tufa_status tf_solute_pass(const solute_domain *domain, const tufa_stencil *stencil, solute_reading reading,
                           tufa_sweep_options options, const void *params, double *reduced)
{
    tufa_sweep *sweep;
    TRY(tf_solute_sweep(domain, stencil, reading, options, &sweep));
    const tufa_status status = tufa_sweep_run(sweep, params, 1);
    if (reduced)
        *reduced = tufa_sweep_reduction(sweep, 0);
    tufa_sweep_destroy(sweep);
    return status;
}

tufa_status tufa_solute_compile(tufa_context *context, tufa_type type, int dims, int compute_capability)
{
    TRY(tufa_stencil_compile(context, &tf_solute_stage, type, dims, compute_capability));
    TRY(tufa_stencil_compile(context, &tf_solute_prepare, type, dims, compute_capability));
    TRY(tufa_stencil_compile(context, &tf_solute_tally, type, dims, compute_capability));
    TRY(tufa_stencil_compile(context, &tf_solute_interpolate, TUFA_F64, dims, compute_capability));
    TRY(tufa_stencil_compile(context, &tf_solute_excess, TUFA_F64, dims, compute_capability));
    return tufa_stencil_compile(context, &tf_solute_correct, TUFA_F64, dims, compute_capability);
}
