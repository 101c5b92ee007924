/* Which boundary owns a link, and where its population goes, worked out for one link at a time. */
#include "lattice/plain.h"

enum {
    ALL_AXES = 7,
};

typedef struct {
    int boundary;
    unsigned mirrored; /* bit a is set if it is mirrored along axis a */
} link_owner;

static const int *velocity_of(const plain_lattice *plain, int direction)
{
    return plain->spec.model->velocities->directions[direction].velocity;
}

static tufa_point moved_along(tufa_point cell, const int velocity[3], unsigned axes)
{
    for (int axis = 0; axis < 3; axis++)
        cell.at[axis] += axes >> axis & 1 ? velocity[axis] : 0;
    return cell;
}

/* 0 if the set lacks that direction. */
static int reflected(const plain_lattice *plain, int direction, unsigned axes)
{
    const int *velocity = velocity_of(plain, direction);
    for (int other = 1; other < plain->spec.model->velocities->count; other++) {
        bool same = true;
        for (int axis = 0; axis < 3; axis++)
            same &= velocity_of(plain, other)[axis] == (axes >> axis & 1 ? -1 : 1) * velocity[axis];
        if (same)
            return other;
    }
    return 0;
}

static int boundary_at(const plain_lattice *plain, tufa_place place, double label)
{
    for (int b = 0; b < plain->spec.boundary_count; b++) {
        const tufa_lattice_boundary *boundary = &plain->spec.boundaries[b];
        if (boundary->place == place && (place != TUFA_AT_REGION || boundary->label == label))
            return b;
    }
    return TUFA_NO_BOUNDARY;
}

/* For a cell within the box. */
static int boundary_of_cell(const plain_lattice *plain, tufa_point cell)
{
    const int64_t index = scene_index(&plain->scene, cell);
    return boundary_at(plain, plain->scene.active[index] ? TUFA_AT_REGION : TUFA_AT_INACTIVE,
                       plain->labels[index]);
}

bool plain_is_stepped(const plain_lattice *plain, tufa_point cell)
{
    return scene_is_active(&plain->scene, cell) && boundary_of_cell(plain, cell) == TUFA_NO_BOUNDARY;
}

static int priority_of(const plain_lattice *plain, int boundary)
{
    return boundary == TUFA_NO_BOUNDARY ? 0 : plain->spec.boundaries[boundary].priority;
}

static bool is_mirror(const plain_lattice *plain, int boundary)
{
    return boundary != TUFA_NO_BOUNDARY && plain->spec.boundaries[boundary].mirror;
}

static int higher_of(const plain_lattice *plain, int boundary, int other)
{
    const int lead = priority_of(plain, boundary) - priority_of(plain, other);
    return other == TUFA_NO_BOUNDARY || lead > 0 || (lead == 0 && boundary < other) ? boundary : other;
}

static link_owner owner_past_faces(const plain_lattice *plain, tufa_point target)
{
    const tufa_grid_options *grid = &plain->scene.options;
    link_owner solid = {.boundary = TUFA_NO_BOUNDARY}, mirror = {.boundary = TUFA_NO_BOUNDARY};
    bool bare = false;
    for (int axis = 0; axis < 3; axis++) {
        const bool low = target.at[axis] < grid->box.lo[axis], high = target.at[axis] >= grid->box.hi[axis];
        if (grid->periodic[axis] || !(low || high))
            continue;
        const int face = boundary_at(plain, TUFA_AT_X_LOW + 2 * axis + high, 0);
        if (face == TUFA_NO_BOUNDARY)
            bare = true;
        else if (is_mirror(plain, face))
            mirror = (link_owner){higher_of(plain, face, mirror.boundary), mirror.mirrored | 1U << axis};
        else
            solid.boundary = higher_of(plain, face, solid.boundary);
    }
    return bare || solid.boundary != TUFA_NO_BOUNDARY ? solid : mirror;
}

/* Goes by the link's own target alone, without asking where a mirror would send the population. */
static link_owner first_owner(const plain_lattice *plain, tufa_point cell, int direction)
{
    const int *velocity = velocity_of(plain, direction);
    const tufa_point target = moved_along(cell, velocity, ALL_AXES);
    if (scene_index(&plain->scene, target) == OUTSIDE)
        return owner_past_faces(plain, target);
    link_owner owner = {.boundary = boundary_of_cell(plain, target)};
    const bool mirror = is_mirror(plain, owner.boundary);
    for (int axis = 0; axis < 3; axis++) {
        const int beside = boundary_of_cell(plain, moved_along(cell, velocity, 1U << axis));
        if (mirror && beside == owner.boundary)
            owner.mirrored |= 1U << axis;
        if (!mirror && !is_mirror(plain, beside) &&
            priority_of(plain, beside) > priority_of(plain, owner.boundary))
            owner.boundary = beside;
    }
    return owner;
}

plain_route plain_route_of(const plain_lattice *plain, tufa_point cell, int direction)
{
    const int *velocity = velocity_of(plain, direction);
    const tufa_point target = moved_along(cell, velocity, ALL_AXES);
    if (plain_is_stepped(plain, target))
        return (plain_route){scene_index(&plain->scene, target), direction, TUFA_NO_BOUNDARY};

    const link_owner owner = first_owner(plain, cell, direction);
    plain_route bounce = {scene_index(&plain->scene, cell), tufa_opposite(direction), owner.boundary};
    if (!owner.mirrored)
        return bounce;
    const tufa_point arrival = moved_along(cell, velocity, ~owner.mirrored);
    if (!plain_is_stepped(plain, arrival)) {
        bounce.boundary = boundary_of_cell(plain, arrival);
        return bounce;
    }
    const int returns = reflected(plain, direction, owner.mirrored);
    if (!returns || first_owner(plain, arrival, tufa_opposite(returns)).mirrored != owner.mirrored)
        return bounce;
    return (plain_route){scene_index(&plain->scene, arrival), returns, owner.boundary};
}

int64_t plain_link_count(const plain_lattice *plain, int boundary)
{
    int64_t count = 0;
    for (int64_t i = 0; i < plain->scene.cells; i++) {
        const tufa_point cell = scene_point(&plain->scene, i);
        if (!plain_is_stepped(plain, cell))
            continue;
        for (int direction = 1; direction < plain->spec.model->velocities->count; direction++)
            count += plain_route_of(plain, cell, direction).boundary == boundary;
    }
    return count;
}
