/* Conway's Life and its relatives, on a 2D grid that holds only the cells near live ones. See docs/fronts.md.
 */
#ifndef TUFA_LIFE_H
#define TUFA_LIFE_H

#include <tufa/field.h>

TUFA_BEGIN_DECLS

typedef struct tufa_life tufa_life;

/* Bit n is set if a cell with n live neighbours, of 8, is born or survives. */
typedef struct {
    uint16_t born, survives;
} tufa_life_rule;

/* A rectangle from the origin, in which each cell is alive with a probability. */
typedef struct {
    int32_t width, height;
    double density;
    uint64_t seed;
} tufa_life_soup;

typedef struct {
    int64_t generation, population;
    tufa_box bounds;   /* of the live cells; all zeros if there are none */
    double cell_steps; /* the grid's cells, summed over the generations */
} tufa_life_census;

/* Reads a rule such as "B36/S23". */
tufa_status tufa_life_parse_rule(tufa_context *context, const char *text, tufa_life_rule *rule);

/* "glider", "r-pentomino", "acorn" or "gosper-gun" as RLE text; NULL for any other name. */
const char *tufa_life_pattern(const char *name);

/* Makes a 2D grid of a pattern's live cells, from the origin, and a field of ones on it. `options` gives the
 * grid a box; NULL makes it unbounded. If the text names a rule, that goes to `rule`. tufa_field_grid gives
 * the grid, which lasts as long as the field. */
tufa_status tufa_life_read_rle(tufa_context *context, const tufa_grid_options *options, const char *text,
                               tufa_life_rule *rule, tufa_field **cells);

/* The same for the cells where a mask, on the host or the device, is not zero. */
tufa_status tufa_life_read_mask(tufa_context *context, const tufa_grid_options *options,
                                const tufa_dense *mask, tufa_field **cells);

/* And for a soup, which is the same on every machine. */
tufa_status tufa_life_make_soup(tufa_context *context, const tufa_grid_options *options,
                                const tufa_life_soup *soup, tufa_field **cells);

/* Takes charge of the grid of `cells`: one TUFA_U8 a cell, 1 for alive and 0 for dead. Cells past a face that
 * is not periodic are dead. A NULL rule is Conway's, B3/S23. One with B0 is refused. */
tufa_status tufa_life_create(tufa_field *cells, const tufa_life_rule *rule, tufa_life **life);

/* Frees it. The cells keep their values. */
void tufa_life_destroy(tufa_life *life);

/* Takes generations. The cells and their grid may be changed between calls. */
tufa_status tufa_life_run(tufa_life *life, int64_t generations);

/* Trims the grid to the live cells, and counts them. */
tufa_status tufa_life_take_census(tufa_life *life, tufa_life_census *census);

/* Compiles its GPU code for a compute capability, as tufa_stencil_compile does. */
tufa_status tufa_life_compile(tufa_context *context, int compute_capability);

TUFA_END_DECLS

#endif
