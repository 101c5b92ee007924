/* Where a population goes when its link does not simply lead to the next cell. */
#ifndef TF_ROUTE_H
#define TF_ROUTE_H

#include "core/element.h"
#include "lattice/lattice.h"

enum {
    TF_CODE_STEPPED = -1,
};

typedef struct {
    tufa_topology topology;
    tufa_velocity_set velocities;
    tf_place_table places;
    const uint64_t *stepped;
} tf_terrain;

typedef struct {
    int code; /* of a missing cell, or TF_CODE_STEPPED */
    int64_t slot;
} tf_spot;

typedef struct {
    tufa_link_end end;
    int64_t to; /* the slot of the cell that it comes to, or TUFA_ABSENT if it bounces back */
} tf_route;

/* The cell that a velocity leads to along some of its axes, a bit for each. */
TF_INLINE tufa_point tf_moved(tufa_point cell, const int *velocity, unsigned axes)
{
    for (int axis = 0; axis < 3; axis++)
        cell.at[axis] += axes >> axis & 1 ? velocity[axis] : 0;
    return cell;
}

/* What is at a cell that lies past no face. */
TF_INLINE tf_spot tf_probe(const tf_terrain *terrain, tufa_point cell)
{
    tf_spot spot = {TUFA_CODE_PLAIN_, tf_cell_slot(&terrain->topology, cell)};
    if (spot.slot != TUFA_ABSENT) {
        spot.code = tf_is_stepped(terrain->stepped, spot.slot)
                        ? (int)TF_CODE_STEPPED
                        : TUFA_CODE_REGION_ + terrain->places.labels[spot.slot];
    }
    return spot;
}

TF_INLINE tf_route tf_bounce(const tf_terrain *terrain, int direction, int code)
{
    const int back = tufa_opposite(direction);
    const tf_route route = {{terrain->places.boundaries[code] - 1, back, back}, TUFA_ABSENT};
    return route;
}

/* A direction reversed along some axes, or 0 if the set lacks that one. */
TF_INLINE int tf_reflected(const tufa_velocity_set *set, int direction, unsigned axes)
{
    const int *velocity = set->directions[direction].velocity;
    for (int q = 1; q < set->count; q++) {
        bool matches = true;
        for (int axis = 0; axis < 3; axis++)
            matches &= set->directions[q].velocity[axis] == (axes >> axis & 1 ? -1 : 1) * velocity[axis];
        if (matches)
            return q;
    }
    return 0;
}

/* The route of a link to a mirror with this code, which reverses some of its axes. */
TF_INLINE tf_route tf_mirror(const tf_terrain *terrain, tufa_point cell, int direction, int code,
                             unsigned axes)
{
    const tf_spot next =
        tf_probe(terrain, tf_moved(cell, terrain->velocities.directions[direction].velocity, ~axes));
    tf_route route = tf_bounce(terrain, direction, next.code == TF_CODE_STEPPED ? code : next.code);
    const int returns = tf_reflected(&terrain->velocities, direction, axes);
    if (next.code == TF_CODE_STEPPED && returns && returns != route.end.returns) {
        route.end.returns = route.end.image = returns;
        route.to = next.slot;
    }
    return route;
}

/* The axes along which a link meets cells with this code, if it ends on one; these are the mirror's normal.
 */
TF_INLINE unsigned tf_normal_axes(const tf_terrain *terrain, tufa_point cell, int direction, int code)
{
    const int *velocity = terrain->velocities.directions[direction].velocity;
    unsigned axes = 0;
    for (int axis = 0; axis < 3; axis++)
        if (velocity[axis] && tf_probe(terrain, tf_moved(cell, velocity, 1U << axis)).code == code)
            axes |= 1U << axis;
    return axes && tf_probe(terrain, tf_moved(cell, velocity, 7)).code == code ? axes : 0;
}

/* Within the box a mirror may have any shape, and two links trade populations only if they agree on it. */
TF_INLINE tf_route tf_route_to_mirror(const tf_terrain *terrain, tufa_point cell, int direction, int code)
{
    const unsigned axes = tf_normal_axes(terrain, cell, direction, code);
    if (!axes)
        return tf_bounce(terrain, direction, code);
    const tf_route route = tf_mirror(terrain, cell, direction, code, axes);
    const tufa_point next = tf_moved(cell, terrain->velocities.directions[direction].velocity, ~axes);
    if (route.to != TUFA_ABSENT &&
        tf_normal_axes(terrain, next, tufa_opposite(route.end.returns), code) != axes)
        return tf_bounce(terrain, direction, code);
    return route;
}

/* A face's claim to links past others too. Walls come before plain faces, and those before mirrors. Then the
 * priority counts, and then the place in the list. */
TF_INLINE int tf_claim(const tf_place_table *places, int code)
{
    const int kind = places->mirrors[code] ? 0 : places->boundaries[code] ? 2 : 1;
    return (kind * 256 + places->priorities[code]) * 256 - places->boundaries[code];
}

/* The geometry goes on unchanged past a mirror, so a wall that meets one keeps the links into their corner.
 */
TF_INLINE tf_route tf_route_past_faces(const tf_terrain *terrain, tufa_point cell, int direction,
                                       unsigned axes)
{
    const tf_place_table *places = &terrain->places;
    int codes[3], code = -1;
    for (int axis = 0; axis < 3; axis++) {
        codes[axis] =
            TUFA_CODE_FACE_ + 2 * axis + (terrain->velocities.directions[direction].velocity[axis] > 0);
        if (axes >> axis & 1 && (code < 0 || tf_claim(places, codes[axis]) > tf_claim(places, code)))
            code = codes[axis];
    }
    if (!places->mirrors[code])
        return tf_bounce(terrain, direction, code);

    tf_route route = tf_mirror(terrain, cell, direction, code, axes);
    unsigned own_axes = axes;
    for (int axis = 0; axis < 3; axis++)
        own_axes &= ~((unsigned)(places->priorities[codes[axis]] < places->priorities[code]) << axis);
    if (own_axes != axes && route.end.boundary == places->boundaries[code] - 1)
        route.end.image = tf_reflected(&terrain->velocities, direction, own_axes);
    return route;
}

/* The wall that owns a link to a wall with this code: one of higher priority if the link cuts its corner. */
TF_INLINE int tf_owning_wall(const tf_terrain *terrain, tufa_point cell, int direction, int code)
{
    const tf_place_table *places = &terrain->places;
    const int *velocity = terrain->velocities.directions[direction].velocity;
    for (int axis = 0; axis < 3; axis++) {
        const int beside =
            velocity[axis] ? tf_probe(terrain, tf_moved(cell, velocity, 1U << axis)).code : code;
        if (beside != TF_CODE_STEPPED && !places->mirrors[beside] &&
            places->priorities[beside] > places->priorities[code])
            code = beside;
    }
    return code;
}

/* The route of a link that does not lead to a stepped cell, unless across a seam. */
TF_INLINE tf_route tf_find_route(const tf_terrain *terrain, tufa_point cell, int direction)
{
    const tufa_box *box = &terrain->topology.box;
    const tufa_point target = tf_moved(cell, terrain->velocities.directions[direction].velocity, 7);
    unsigned outside = 0;
    for (int axis = 0; axis < 3; axis++)
        if (!terrain->topology.periodic[axis] &&
            (target.at[axis] < box->lo[axis] || target.at[axis] >= box->hi[axis]))
            outside |= 1U << axis;
    if (outside)
        return tf_route_past_faces(terrain, cell, direction, outside);

    const tf_spot spot = tf_probe(terrain, target);
    if (spot.code == TF_CODE_STEPPED) {
        const tf_route across_seam = {{TUFA_NO_BOUNDARY, direction, direction}, spot.slot};
        return across_seam;
    }
    return terrain->places.mirrors[spot.code]
               ? tf_route_to_mirror(terrain, cell, direction, spot.code)
               : tf_bounce(terrain, direction, tf_owning_wall(terrain, cell, direction, spot.code));
}

#endif
