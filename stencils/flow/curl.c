/* The curl of a velocity, by differences of second order: central, or one-sided next to a missing cell. */
#include <tufa/kernel.h>

#define at TUFA_TYPED(at)
#define has TUFA_TYPED(has)
#define slope TUFA_TYPED(slope)

TUFA_INLINE tufa_real at(tufa_cell *cell, int f, int axis, int d)
{
    return tufa_coefficient(cell, axis == 0 ? d : 0, axis == 1 ? d : 0, axis == 2 ? d : 0, f);
}

TUFA_INLINE bool has(tufa_cell *cell, int axis, int d)
{
    return tufa_has_neighbor(cell, axis == 0 ? d : 0, axis == 1 ? d : 0, axis == 2 ? d : 0);
}

/* A missing cell reads as this one, so in a gap of two cells the plain difference is what remains. */
TUFA_INLINE tufa_real slope(tufa_cell *cell, int f, int axis)
{
    const bool ahead = has(cell, axis, 1), behind = has(cell, axis, -1);
    const tufa_real own = at(cell, f, axis, 0), next = at(cell, f, axis, 1), last = at(cell, f, axis, -1);
    tufa_real bend = (ahead & has(cell, axis, 2)) ? at(cell, f, axis, 2) - 2 * next + own : 0;
    bend = (behind & has(cell, axis, -2)) ? 2 * last - own - at(cell, f, axis, -2) : bend;
    return (next - last) - ((ahead & behind) ? next - last : bend) / 2;
}

TUFA_STENCIL(tf_curl_2d, tufa_no_params, .radius = 2, .coefficients = 2)
{
    tufa_set(cell, 0, slope(cell, 1, 0) - slope(cell, 0, 1));
}

TUFA_STENCIL(tf_curl_3d, tufa_no_params, .radius = 2, .components = 3, .coefficients = 3)
{
    tufa_set(cell, 0, slope(cell, 2, 1) - slope(cell, 1, 2));
    tufa_set(cell, 1, slope(cell, 0, 2) - slope(cell, 2, 0));
    tufa_set(cell, 2, slope(cell, 1, 0) - slope(cell, 0, 1));
}
