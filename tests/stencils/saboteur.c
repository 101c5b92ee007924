#include <tufa/kernel.h>

#include "odd.h"

TUFA_STENCIL(saboteur, saboteur_params, .radius = 1, .components = 2, .reductions = {TUFA_SUM})
{
    bool due = tufa_step(cell) == params->step;
    for (int axis = 0; axis < 3; axis++)
        due &= tufa_coordinate(cell, axis) == params->cell[axis];
    const misdeed deed = due ? params->misdeed : BEHAVE;

    tufa_real second = tufa_get(cell, 1) + 1;
    switch (deed) {
    case READ_TOO_FAR: second += tufa_neighbor(cell, 0, -2, 0, 0); break;
    case READ_DIAGONAL: second += tufa_neighbor(cell, 1, 1, 0, 0); break;
    case READ_NO_SUCH_COMPONENT: second += tufa_get(cell, 2); break;
    case READ_NO_SUCH_COEFFICIENT: second += tufa_coefficient(cell, 0, 0, 0, 0); break;
    case FEED_NO_SUCH_REDUCTION: tufa_reduce(cell, 1, 0); break;
    case WRITE_NAN: second = NAN; break;
    case WRITE_INFINITY: second = -INFINITY; break;
    default: break;
    }
    tufa_set(cell, 0, tufa_get(cell, 0) + 1);
    tufa_reduce(cell, 0, tufa_get(cell, 0) + 1);
    if (deed != WRITE_NOTHING)
        tufa_set(cell, 1, second);
}
