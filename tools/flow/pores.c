#include "pores.h"

#include <math.h>

bool keep_spanning_pores(tufa_volume *mask, int axis, const bool periodic[3])
{
    tufa_context *context = mask->context;
    bool sides[3] = {periodic[0], periodic[1], periodic[2]};
    sides[axis] = false;
    tufa_grid *grid = build_grid(context, mask, sides);
    tufa_components *parts;
    check(context, tufa_components_find(grid, &parts));
    bool spans = false;
    for (int32_t i = 0; i < parts->count; i++)
        spans = spans || parts->components[i].spans[axis];
    if (spans && !periodic[axis]) {
        tufa_field *kept;
        check(context, tufa_field_create(grid, TUFA_U8, 1, &kept));
        check(context, tufa_field_fill(kept, 0, true));
        check(context, tufa_components_keep_spanning(parts, axis, kept));
        check(context, tufa_field_export(kept, 0, &mask->array, false));
        tufa_field_destroy(kept);
    }
    tufa_components_destroy(parts);
    tufa_grid_destroy(grid);
    return spans;
}

/* The faces normal to an axis that lie between fluid and solid, or between fluid and a closed end. */
static int64_t count_wetted(const tufa_volume *mask, int axis, bool periodic, bool closed)
{
    const uint8_t *is_fluid = mask->array.data;
    const int64_t stride = mask->array.strides[axis], span = stride * mask->array.box.hi[axis];
    int64_t count = 0;
    for (int64_t first = 0, cells = tufa_box_volume(&mask->array.box); first < cells; first += span) {
        const uint8_t *low = is_fluid + first, *high = low + span - stride;
        for (int64_t i = 0; i < span - stride; i++)
            count += low[i] != low[i + stride];
        for (int64_t i = 0; i < stride; i++)
            count += periodic ? low[i] != high[i] : closed * (low[i] + high[i]);
    }
    return count;
}

static double count_in_layer(const tufa_volume *mask, int axis, int32_t layer)
{
    tufa_box box = mask->array.box;
    box.lo[axis] = layer;
    box.hi[axis] = layer + 1;
    return count_active_in(mask, &box);
}

/* The fluid is fastest in one slit as wide as the box, or in an orifice that takes the whole drop. Without
 * side walls, it is fastest if all solid is one lump, whose drag is Stokes's: about 2 viscosity * speed in
 * 2D. */
static double bound_mobility(const tufa_volume *mask, int axis, const bool periodic[3], double solid)
{
    const int32_t *extent = mask->array.box.hi;
    double between_walls = INFINITY, widest = 0;
    for (int side = 0; side < mask->dims; side++) {
        if (side != axis)
            widest = fmax(widest, extent[side]);
        if (side != axis && !periodic[side])
            between_walls = fmin(between_walls, extent[side]);
    }
    const double width = fmin(between_walls, widest), slit = width * fmax(width, extent[axis]) / 8;
    const double drag = mask->dims == 3 ? 10 * cbrt(solid) : 2;
    return isfinite(between_walls) ? slit : fmax(slit, tufa_box_volume(&mask->array.box) / drag);
}

pore_space survey_pores(const tufa_volume *mask, int axis, const bool periodic[3])
{
    const double cells = count_active(mask), length = mask->array.box.hi[axis];
    pore_space pores = {.length = length,
                        .inlet = count_in_layer(mask, axis, 0),
                        .narrowest = INFINITY,
                        .mean = cells / length};
    for (int32_t layer = 0; layer < length; layer++)
        pores.narrowest = fmin(pores.narrowest, count_in_layer(mask, axis, layer));
    double wetted = 0;
    for (int normal = 0; normal < mask->dims; normal++)
        wetted += count_wetted(mask, normal, periodic[normal], normal != axis);
    pores.diameter = 4 * cells / wetted;
    pores.most_mobility = bound_mobility(mask, axis, periodic, tufa_box_volume(&mask->array.box) - cells);
    pores.mobility = fmin(pores.diameter * pores.diameter / 16, pores.most_mobility); /* as in a pipe */
    return pores;
}
