#include "lattice/lattice.h"

const tufa_velocity_set tufa_d2q9 = TUFA_D2Q9, tufa_d3q19 = TUFA_D3Q19, tufa_d3q27 = TUFA_D3Q27;

static bool is_valid(const tufa_velocity_set *set)
{
    if (set->dims < 1 || set->dims > 3 || set->count < 1 || set->count > TUFA_MAX_DIRECTIONS ||
        set->count % 2 == 0)
        return false;
    bool seen[27] = {false};
    for (int q = 0; q < set->count; q++) {
        const int *velocity = set->directions[q].velocity, *back = set->directions[tufa_opposite(q)].velocity;
        int number = 0;
        for (int axis = 0; axis < 3; axis++) {
            const int most = axis < set->dims;
            if (velocity[axis] < -most || velocity[axis] > most || back[axis] != -velocity[axis])
                return false;
            number = 3 * number + velocity[axis] + 1;
        }
        if (seen[number])
            return false;
        seen[number] = true;
    }
    return true;
}

tufa_status tf_velocities_check(tufa_context *context, const tufa_velocity_set *velocities)
{
    if (velocities && is_valid(velocities))
        return TUFA_OK;
    return TF_FAIL(context, TUFA_INVALID,
                   "a lattice needs a velocity set: direction 0 at rest, then distinct pairs of opposite "
                   "velocities, each at most one cell along each of its dimensions");
}
