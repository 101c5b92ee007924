/* A lattice flow conserves mass along its links, not through the faces of cells. So the velocity is
 * interpolated to the faces, and the gradient of a potential then takes its divergence away. */
#include <math.h>

#include <tufa/algebra.h>
#include <tufa/diffusion.h>

#include "domain.h"

/* Open boundaries resist the correction, so that they keep the flow's own rates, and take up only what a part
 * of the fluid gains or loses as a whole. */
constexpr double leak = 1e-4;

/* Velocities are rounded to the last place of this multiple of the greatest. Sums of them are then exact, so
 * a closed part's excess is exactly 0, as the solver needs even where nothing but rounding is left to
 * correct. */
constexpr double headroom = 64;

typedef struct {
    const solute_domain *domain;
    solute_face_params params;
    tufa_field *faces, *velocity, *excess, *conductance, *potential;
    tufa_diffusion *solver;
} projection;

static tufa_status interpolate(projection *work, tufa_flow *flow)
{
    tufa_grid *grid = work->domain->grid;
    const int dims = tufa_grid_topology(grid)->dims;
    TRY(tufa_field_create(grid, TUFA_F64, dims, &work->velocity));
    TRY(tufa_flow_measure(flow, TUFA_FLUID_VELOCITY, work->velocity));

    double greatest;
    TRY(tufa_field_norm(work->velocity, TUFA_NORM_MAX, &greatest));
    int exponent;
    frexp(headroom * greatest, &exponent);
    work->params = (solute_face_params){.rounder = ldexp(1.5, exponent), .leak = leak};

    /* In 2D any field can stand for the third component. */
    const tufa_sweep_options options = {
        .fields = {work->faces}, .coefficients = {work->velocity, dims == 2 ? work->potential : nullptr}};
    return tf_solute_pass(work->domain, &tf_solute_interpolate, SOLUTE_READ_OPEN, options, &work->params,
                          nullptr);
}

static tufa_status create_solver(projection *work)
{
    tufa_boundary walls[2 * TUFA_MAX_LATTICE_BOUNDARIES];
    const tufa_diffusion_options options = {
        .c_by_cell = work->conductance,
        .boundaries = walls,
        .boundary_count = tf_solute_list_boundaries(work->domain, SOLUTE_READ_OWN, walls),
        .labels = work->domain->labels,
    };
    return tufa_diffusion_create(work->domain->grid, &options, &work->solver);
}

static tufa_status correct(projection *work)
{
    const tufa_sweep_options finding = {.fields = {work->excess, work->conductance},
                                        .coefficients = {work->faces}};
    TRY(tf_solute_pass(work->domain, &tf_solute_excess, SOLUTE_READ_OPEN, finding, &work->params, nullptr));
    if (!work->solver)
        TRY(create_solver(work));
    TRY(tufa_field_fill(work->potential, 0, 0));
    TRY(tufa_diffusion_solve(work->solver, work->potential, work->excess, nullptr, nullptr));
    const tufa_sweep_options adding = {.fields = {work->faces}, .coefficients = {work->potential}};
    return tf_solute_pass(work->domain, &tf_solute_correct, SOLUTE_READ_OPEN, adding, &work->params, nullptr);
}

static tufa_status project(projection *work, tufa_flow *flow, tufa_type type)
{
    tufa_grid *grid = work->domain->grid;
    TRY(tufa_field_create(grid, TUFA_F64, SOLUTE_FACES, &work->faces));
    TRY(tufa_field_create(grid, TUFA_F64, 1, &work->excess));
    TRY(tufa_field_create(grid, TUFA_F64, 1, &work->conductance));
    TRY(tufa_field_create(grid, TUFA_F64, 1, &work->potential));
    TRY(interpolate(work, flow));
    /* A solve gains enough digits for float, and a second one for double. */
    TRY(correct(work));
    return type == TUFA_F64 ? correct(work) : TUFA_OK;
}

tufa_status tf_solute_find_faces(const solute_domain *domain, tufa_flow *flow, tufa_type type,
                                 tufa_field **faces)
{
    projection work = {.domain = domain};
    const tufa_status status = project(&work, flow, type);
    tufa_diffusion_destroy(work.solver);
    tufa_field_destroy(work.velocity);
    tufa_field_destroy(work.excess);
    tufa_field_destroy(work.conductance);
    tufa_field_destroy(work.potential);
    if (status == TUFA_OK)
        *faces = work.faces;
    else
        tufa_field_destroy(work.faces);
    return status;
}
