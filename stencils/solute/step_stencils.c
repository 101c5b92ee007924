/* Finite volumes for  dc/dt + div(u c) = D laplacian(c),  with Koren's limiter and Heun's two stages.
 *
 * The faces' velocities have no divergence, so a cell changes by the sum of  inflow * (c on the face - its
 * own c). In that form a uniform concentration stays so exactly. A stage gives each cell a weighted mean of
 * old values, and so makes no new extremum, as long as dt is at most 1 over the sum of the weights' bounds.
 */
#include <tufa/kernel.h>

#include "stencils.h"

#if TUFA_ONCE
#define to_face TUFA_TYPED(to_face)
#define gain_through TUFA_TYPED(gain_through)
#define add_exposure TUFA_TYPED(add_exposure)
#endif

/* Writes a step's coefficients from the faces, and finds the greatest sum of weights. A boundary's fixed
 * values are its concentration, and then its conductance for diffusion. */
TUFA_STENCIL(tf_solute_prepare, solute_step_params, .radius = 1, .components = SOLUTE_COEFFICIENTS,
             .coefficients = SOLUTE_FACES, .reductions = {TUFA_MAX})
{
    tufa_real exchange = 0, supply = 0, weights = 0;
    TUFA_UNROLL
    for (int face = 0; face < SOLUTE_FACES; face++) {
        const tufa_real out = tufa_coefficient(cell, 0, 0, 0, face);
        const bool inner = tufa_has_neighbor(cell, BEYOND(face, 1));
        const tufa_real rate = inner ? 0 : tufa_max(-out, 0) + FIXED_BEYOND(cell, face, 1, 1);
        exchange += rate;
        supply += rate * FIXED_BEYOND(cell, face, 1, 0);
        if (face < 2 * tufa_dims(cell))
            weights += inner ? tufa_abs(out) + (tufa_real)params->diffusivity : rate;
        if (face % 2 == 0)
            tufa_set(cell, SOLUTE_LOW_FACES + face / 2, out);
    }
    tufa_set(cell, SOLUTE_SUPPLIED, exchange > 0 ? supply / exchange : 0);
    tufa_set(cell, SOLUTE_EXCHANGE, exchange);
    tufa_reduce(cell, 0, weights);
}

/* The rise from a cell's centre to its downstream face, given the rises into the cell and out of it. It is of
 * third order where they are alike, at most as large as either, and 0 at an extremum. */
TUFA_INLINE tufa_real to_face(tufa_real into, tufa_real out_of)
{
    const tufa_real smooth = (into + 2 * out_of) * (tufa_real)(1.0 / 6);
    const tufa_real least = tufa_min(tufa_max(into, out_of), 0), most = tufa_max(tufa_min(into, out_of), 0);
    return tufa_min(tufa_max(smooth, least), most);
}

/* A missing cell reads as the one before it, so the gain through a boundary's face is 0 here. */
TUFA_INLINE tufa_real gain_through(tufa_cell *cell, int face, tufa_real diffusivity)
{
    const tufa_real behind = tufa_neighbor(cell, BEYOND(face, -1), 0), own = tufa_get(cell, 0);
    const tufa_real next = tufa_neighbor(cell, BEYOND(face, 1), 0);
    const tufa_real further = tufa_neighbor_or(cell, BEYOND(face, 2), 0, next);
    const tufa_real in =
        OUTWARD(face) * tufa_coefficient(cell, BEYOND(face, face % 2), SOLUTE_LOW_FACES + face / 2);

    const tufa_real rise = next - own;
    const tufa_real on_face = in > 0 ? rise - to_face(further - next, rise) : to_face(own - behind, rise);
    return in * on_face + diffusivity * rise;
}

/* Kahan's sum, which takes any number of steps in float. */
TUFA_INLINE void add_exposure(tufa_cell *cell, tufa_real term)
{
    const tufa_real before = tufa_get(cell, SOLUTE_EXPOSURE), due = term + tufa_get(cell, SOLUTE_CARRY);
    tufa_set(cell, SOLUTE_EXPOSURE, before + due);
    tufa_set(cell, SOLUTE_CARRY, due - ((before + due) - before));
}

/* One of a step's two stages. */
TUFA_STENCIL(tf_solute_stage, solute_step_params, .radius = 2, .components = SOLUTE_COMPONENTS,
             .coefficients = SOLUTE_COEFFICIENTS)
{
    const tufa_real own = tufa_get(cell, 0), start = tufa_get(cell, SOLUTE_START), dt = (tufa_real)params->dt;
    tufa_real gain = tufa_coefficient(cell, 0, 0, 0, SOLUTE_EXCHANGE) *
                     (tufa_coefficient(cell, 0, 0, 0, SOLUTE_SUPPLIED) - own);
    TUFA_UNROLL
    for (int face = 0; face < SOLUTE_FACES; face++)
        gain += gain_through(cell, face, (tufa_real)params->diffusivity);

    const bool second = (tufa_step(cell) - params->first_stage) & 1;
    tufa_set(cell, 0, second ? start + (own - start + dt * gain) / 2 : own + dt * gain);
    tufa_set(cell, SOLUTE_START, own);
    add_exposure(cell, second ? dt * (start + own) / 2 : 0);
}

/* Sums over the exposure, and leaves it as it is. Its coefficients are the faces and the concentration, and
 * each boundary's fixed value is its number plus 1. */
TUFA_STENCIL(tf_solute_tally, solute_tally_params, .radius = 1, .coefficients = SOLUTE_FACES + 1,
             .reductions = {TUFA_SUM, TUFA_SUM, TUFA_SUM, TUFA_SUM, TUFA_SUM, TUFA_SUM})
{
    tufa_real area = 0, in = 0, out = 0;
    TUFA_UNROLL
    for (int face = 0; face < SOLUTE_FACES; face++) {
        const tufa_real counts = FIXED_BEYOND(cell, face, 1, 0) == params->boundary + 1 ? 1 : 0;
        area += counts;
        in += counts * tufa_max(-tufa_coefficient(cell, 0, 0, 0, face), 0);
        out += counts * tufa_max(tufa_coefficient(cell, 0, 0, 0, face), 0);
    }
    const tufa_real exposure = tufa_get(cell, 0);
    tufa_set(cell, 0, exposure);
    tufa_reduce(cell, SOLUTE_AMOUNT, tufa_coefficient(cell, 0, 0, 0, SOLUTE_FACES));
    tufa_reduce(cell, SOLUTE_AREA, area);
    tufa_reduce(cell, SOLUTE_EXPOSED_AREA, area * exposure);
    tufa_reduce(cell, SOLUTE_RATE_IN, in);
    tufa_reduce(cell, SOLUTE_RATE_OUT, out);
    tufa_reduce(cell, SOLUTE_CARRIED_OUT, out * exposure);
}
