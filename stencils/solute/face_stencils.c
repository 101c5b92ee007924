/* From the velocities of cells to those of faces. In these, open boundaries have the fixed value 1. */
#include <tufa/kernel.h>

#include "stencils.h"

#if TUFA_ONCE
#define rounded TUFA_TYPED(rounded)
#define passes TUFA_TYPED(passes)
#endif

TUFA_INLINE tufa_real rounded(tufa_real velocity, const solute_face_params *params)
{
    return (velocity + (tufa_real)params->rounder) - (tufa_real)params->rounder;
}

/* Whether fluid can pass into the cell so many beyond a face. */
TUFA_INLINE bool passes(tufa_cell *cell, int face, int cells)
{
    return (int)tufa_has_neighbor(cell, BEYOND(face, cells)) | (FIXED_BEYOND(cell, face, cells, 0) != 0);
}

/* Writes the faces, from three coefficients of velocity. A cell shares its velocity between its two faces
 * along an axis. If a wall closes one, the other gets all of it: otherwise narrow pores would lose much of
 * their flow. */
TUFA_STENCIL(tf_solute_interpolate, solute_face_params, .radius = 2, .components = SOLUTE_FACES,
             .coefficients = 3)
{
    TUFA_UNROLL
    for (int face = 0; face < SOLUTE_FACES; face++) {
        const tufa_real own = tufa_coefficient(cell, 0, 0, 0, face / 2);
        const tufa_real next = tufa_coefficient(cell, BEYOND(face, 1), face / 2);
        const tufa_real between =
            (passes(cell, face, -1) ? own / 2 : own) + (passes(cell, face, 2) ? next / 2 : next);
        const tufa_real along =
            tufa_has_neighbor(cell, BEYOND(face, 1)) ? between : own * FIXED_BEYOND(cell, face, 1, 0);
        tufa_set(cell, face, face < 2 * tufa_dims(cell) ? OUTWARD(face) * rounded(along, params) : 0);
    }
}

/* From the faces, writes the excess of inflow over outflow, and the cell's conductance to open boundaries. */
TUFA_STENCIL(tf_solute_excess, solute_face_params, .radius = 1, .components = 2, .coefficients = SOLUTE_FACES)
{
    tufa_real excess = 0, open_faces = 0;
    TUFA_UNROLL
    for (int face = 0; face < SOLUTE_FACES; face++) {
        excess -= tufa_coefficient(cell, 0, 0, 0, face);
        open_faces += FIXED_BEYOND(cell, face, 1, 0);
    }
    tufa_set(cell, 0, excess);
    tufa_set(cell, 1, open_faces * (tufa_real)params->leak);
}

/* Adds to the faces the flow down a potential, which is 0 past open boundaries. */
TUFA_STENCIL(tf_solute_correct, solute_face_params, .radius = 1, .components = SOLUTE_FACES,
             .coefficients = 1)
{
    const tufa_real potential = tufa_coefficient(cell, 0, 0, 0, 0);
    TUFA_UNROLL
    for (int face = 0; face < SOLUTE_FACES; face++) {
        const tufa_real within = potential - tufa_coefficient(cell, BEYOND(face, 1), 0);
        const tufa_real leaking = potential * (tufa_real)params->leak * FIXED_BEYOND(cell, face, 1, 0);
        tufa_set(cell, face, tufa_get(cell, face) + rounded(within + leaking, params));
    }
}
