// What the GPU's stencil sweeps share.
#include "grid/pass.h"
#include "sweeps/arrays.cuh"

namespace tf
{

using Lane = tufa_lane_;

constexpr int reductions = TF_REDUCTION_COUNT;
constexpr bool has_regions = TF_HAS_REGIONS, has_special_cells = TF_HAS_SPECIAL_FACES || has_regions;
constexpr Lane marker = TUFA_TYPED(TUFA_MARKER);

// A cell is the state that all sweeps share, on top of a sweep's own way to read around it. That also says
// which coordinate the callback sees, since wrapping one costs more than most stencils do.
template <class Reader> struct Cell : Reader {
    tufa_state_ state;
    const tufa_topology *topology;

    __device__ int32_t coordinate(int axis) const
    {
        return axis < dims ? Reader::seen_at(topology, axis, state.position[axis]) : 0;
    }
};

// Image cells are stepped along with the rest of their block, but their results do not count.
TUFA_INLINE bool is_own(const tf_pass &pass, tufa_point position)
{
    return tufa_box_contains(&pass.topology.box, position.at[0], position.at[1], position.at[2]);
}

// Runs the callback. Then cell.state holds the next values, the terms of the reductions and any fault.
template <tufa_edges_ edges, class Reader>
TUFA_INLINE void update(Cell<Reader> &cell, const tf_pass &pass, const Params &params, tufa_point position,
                        int step)
{
    const tufa_stencil_spec spec = {(tufa_shape)TF_SHAPE, radius,  components, coefficients,
                                    {TF_REDUCTIONS},      nullptr, TF_INSERTS};
    tufa_begin_(&cell.state, &spec, dims, edges);
    cell.state.rules = static_cast<const tufa_rule_ *>(pass.boundaries.rules);
    cell.topology = &pass.topology;
    // Only the index tile runs a stencil that inserts, and it visits each stored cell once.
    cell.state.appends = TF_INSERTS && is_own(pass, position);
    cell.state.appender = &pass.appender;
    cell.state.step = pass.first_step + step;
#pragma unroll
    for (int axis = 0; axis < 3; axis++)
        cell.state.position[axis] = position.at[axis];
#pragma unroll
    for (int f = 0; f < components; f++)
        cell.state.next[f] = tufa_lane_of_(cell.value_at(0, 0, 0, f));
    TF_CALLBACK(&cell, &params);
}

TUFA_INLINE bool is_nonfinite(Stored value)
{
#if TF_CHECK_FINITE
    return !isfinite(value);
#else
    return false;
#endif
}

TUFA_INLINE void fail(const tf_pass &pass, tf_failure failure)
{
    atomicMin(pass.outcome, (unsigned long long)pass.index * TF_FAILURE_COUNT + failure);
}

// Other thread blocks may be failing in this pass meanwhile, which leaves the answer as it is.
TUFA_INLINE bool follows_failure(const tf_pass &pass)
{
    return __ldg(pass.outcome) < (unsigned long long)pass.index * TF_FAILURE_COUNT;
}

// The coordinates of a block's cell. The load goes away if the callback never asks.
TUFA_INLINE tufa_point position_of(const tf_pass &pass, int32_t block, int x, int y, int z)
{
    const tufa_point origin = pass.topology.origins[block];
    return {{origin.at[0] + x, origin.at[1] + y, origin.at[2] + z}};
}

} // namespace tf
