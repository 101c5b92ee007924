/* What the solute's stencils and its host code agree on.
 *
 * A cell's face 2a is its low one along axis a, and face 2a + 1 its high one. A field of `faces` holds the
 * velocity out of the cell through each. Several stencils learn about the boundary behind a face from a fixed
 * value that the sweep gives to it. */
#ifndef SOLUTE_STENCILS_H
#define SOLUTE_STENCILS_H

#include <tufa/embed.h>
#include <tufa/stencil.h>

TUFA_EMBED(__FILE__)

enum {
    SOLUTE_FACES = 6,
};

/* The offset of the cell so many cells beyond a face. */
#define BEYOND(face, cells) \
    BEYOND_ALONG(face, cells, 0), BEYOND_ALONG(face, cells, 1), BEYOND_ALONG(face, cells, 2)
#define BEYOND_ALONG(face, cells, axis) ((face) / 2 == (axis) ? OUTWARD(face) * (cells) : 0)
#define OUTWARD(face) ((face) % 2 ? 1 : -1)

/* The fixed value of component f behind a face: 0 if a cell or a plain wall is there. */
#define FIXED_BEYOND(cell, face, cells, f) \
    (tufa_has_neighbor(cell, BEYOND(face, cells)) ? 0 : tufa_neighbor_or(cell, BEYOND(face, cells), f, 0))

typedef struct {
    double rounder; /* adding it and taking it away rounds all velocities to multiples of one power of two */
    double leak;    /* the conductance of a face on an open boundary, where others have 1 */
} solute_face_params;

/* What a step changes besides component 0, the concentration. */
enum {
    SOLUTE_START = 1, /* the concentration before the step */
    SOLUTE_EXPOSURE,  /* the exposure: its integral over time */
    SOLUTE_CARRY,     /* and what rounding has kept out of that */
    SOLUTE_COMPONENTS,
};

/* What a step only reads. */
enum {
    SOLUTE_SUPPLIED,  /* the mean concentration of what the boundaries offer a cell */
    SOLUTE_EXCHANGE,  /* and the rate at which that replaces its own */
    SOLUTE_LOW_FACES, /* the velocities out through faces 0, 2 and 4 */
    SOLUTE_COEFFICIENTS = SOLUTE_LOW_FACES + 3,
};

typedef struct {
    double diffusivity, dt;
    int64_t first_stage; /* the number of a sweep's step that begins one of the solute's */
} solute_step_params;

typedef struct {
    int boundary;
} solute_tally_params;

/* The sums that a tally gives. All but the first are over the faces on one boundary. */
enum {
    SOLUTE_AMOUNT,
    SOLUTE_AREA,
    SOLUTE_EXPOSED_AREA,
    SOLUTE_RATE_IN,
    SOLUTE_RATE_OUT,
    SOLUTE_CARRIED_OUT,
};

#endif
