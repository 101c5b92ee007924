// Runs a pair callback, with a thread for each row of a Verlet list. A thread keeps five loads in flight: the
// points of one quad, and the next quad.
#include "pairs/pass.h"

namespace tf
{

#if TF_WIDE
using Point = tufa_point_f64;
#else
using Point = tufa_point_f32;
#endif
using Real = TF_STORED;
using Params = TF_PARAMS;
static_assert(sizeof(Params) == TF_PARAMS_SIZE,
              "the parameters have another size on the GPU than on the CPU");
static_assert(TF_PAIR_GROUP == 32 && TF_TEAM % 32 == 0, "a group is a warp");

constexpr int sum_count = TF_SUMS, stride = TF_INPUT_STRIDE;
constexpr tufa_partners partners = (tufa_partners)TF_PARTNERS;

struct alignas(stride > 2 ? 16 : stride * sizeof(Real)) Inputs {
    Real at[stride];
};

// Reads in the widest pieces that a type's alignment allows, through the cache for data that does not change.
template <class T> TUFA_INLINE T load(const void *array, uint32_t index)
{
    const T *address = static_cast<const T *>(array) + index;
    if constexpr (alignof(T) == 4) {
        return __builtin_bit_cast(T, __ldg(reinterpret_cast<const uint32_t *>(address)));
    } else if constexpr (alignof(T) == 8) {
        return __builtin_bit_cast(T, __ldg(reinterpret_cast<const uint2 *>(address)));
    } else {
        struct {
            uint4 at[sizeof(T) / 16];
        } pieces;
#pragma unroll
        for (int piece = 0; piece < sizeof(T) / 16; piece++)
            pieces.at[piece] = __ldg(reinterpret_cast<const uint4 *>(address) + piece);
        return __builtin_bit_cast(T, pieces);
    }
}

TUFA_INLINE Inputs load_inputs(const tf_pair_pass &pass, uint32_t index)
{
    return TF_INPUTS ? load<Inputs>(pass.inputs, index) : Inputs{};
}

// Each quad is read once, and should not push points out of the caches.
TUFA_INLINE tufa_verlet_quad load_quad(const tufa_verlet_quad *quad)
{
    return __builtin_bit_cast(tufa_verlet_quad, __ldcs(reinterpret_cast<const uint4 *>(quad)));
}

struct Particle {
    uint32_t index;
    Point point;
    Inputs inputs;
    Real sums[sum_count];
};

// As on the CPU, a pair that does not count gets a harmless separation, and its result is dropped. Behind a
// branch, the callback would convert its double parameters anew for each pair.
TUFA_INLINE void meet(Particle &self, const Real *d, const Inputs &other, bool is_listed, Real cutoff,
                      const Params &params)
{
    const Real distance2 = fma(d[2], d[2], fma(d[1], d[1], d[0] * d[0])), stand_in = cutoff / 2;
    const bool counts = is_listed & (distance2 < cutoff * cutoff);
    const Real separation[3] = {counts ? d[0] : stand_in, counts ? d[1] : 0, counts ? d[2] : 0};
    Real sums[sum_count];
#pragma unroll
    for (int s = 0; s < sum_count; s++)
        sums[s] = self.sums[s];
    TF_CALLBACK(separation, counts ? distance2 : stand_in * stand_in, self.inputs.at, other.at, sums,
                &params);
#pragma unroll
    for (int s = 0; s < sum_count; s++)
        self.sums[s] = counts ? sums[s] : self.sums[s];
}

TUFA_INLINE void meet_quad(Particle &self, tufa_verlet_quad quad, Real cutoff, const tf_pair_pass &pass,
                           const Params &params)
{
    const uint32_t *entries = quad.entries;
    Real separations[4][3];
    Inputs others[4];
#pragma unroll
    for (int k = 0; k < 4; k++) {
        const Point other = load<Point>(pass.list.points.points, tufa_entry_index(entries[k]));
        if (sizeof(Inputs) <= 16)
            others[k] = load_inputs(pass, tufa_entry_index(entries[k]));
#pragma unroll
        for (int axis = 0; axis < 3; axis++)
            separations[k][axis] = self.point.x[axis] - other.x[axis];
    }
    if (tufa_entry_image(entries[0] | entries[1] | entries[2] | entries[3])) {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            const Point shift = load<Point>(pass.list.points.shifts, tufa_entry_image(entries[k]));
#pragma unroll
            for (int axis = 0; axis < 3; axis++)
                separations[k][axis] -= shift.x[axis];
        }
    }
#pragma unroll
    for (int k = 0; k < 4; k++) {
        // Four sets of many inputs would take too many registers.
        if (sizeof(Inputs) > 16)
            others[k] = load_inputs(pass, tufa_entry_index(entries[k]));
        meet(self, separations[k], others[k], entries[k] != self.index, cutoff, params);
    }
}

TUFA_INLINE void meet_neighbors(Particle &self, const tf_pair_pass &pass, const Params &params)
{
    const tufa_verlet_view &list = pass.list;
    int32_t left = __ldg(list.counts + self.index);
    if (left <= 0)
        return;
    const Real cutoff = (Real)list.points.cutoff;
    const tufa_verlet_quad *at = list.quads + tufa_verlet_row(&list, self.index);
    tufa_verlet_quad next = load_quad(at);
#pragma unroll 1
    for (; left > 0; left -= 4) {
        const tufa_verlet_quad quad = next;
        at += 1U << list.bundle_bits;
        if (left > 4)
            next = load_quad(at);
        meet_quad(self, quad, cutoff, pass, params);
    }
}

TUFA_INLINE void store(const Particle &self, const tf_pair_pass &pass)
{
    const int32_t slot = (int32_t)self.point.slot;
    bool is_finite = true;
#pragma unroll
    for (int s = 0; s < sum_count; s++) {
        is_finite &= fabs(self.sums[s]) < (Real)INFINITY;
        if (Real *output = static_cast<Real *>(pass.outputs[s]))
            output[slot] = pass.accumulates[s] ? output[slot] + self.sums[s] : self.sums[s];
    }
    if (!is_finite)
        atomicMax(pass.failed, slot + 1);
}

TUFA_INLINE void store_partials(const Particle &self, double *partials)
{
#pragma unroll
    for (int s = 0; s < sum_count; s++) {
        double total = self.sums[s];
#pragma unroll
        for (int apart = 16; apart; apart /= 2)
            total += __shfl_xor_sync(~0U, total, apart);
        if (self.index % TF_PAIR_GROUP == 0)
            partials[self.index / TF_PAIR_GROUP * sum_count + s] = total;
    }
}

extern "C" __global__ void __launch_bounds__(TF_TEAM)
    tufa_sweep(const __grid_constant__ tf_pair_pass pass, const __grid_constant__ Params params)
{
    const uint32_t count = pass.list.points.count;
    Particle self = {blockIdx.x * TF_TEAM + threadIdx.x};
    if (self.index / TF_PAIR_GROUP * TF_PAIR_GROUP >= count)
        return;
    if (self.index < count) {
        self.point = load<Point>(pass.list.points.points, self.index);
        self.inputs = load_inputs(pass, self.index);
        const Real nowhere[3] = {0, 0, 0};
        if (partners != TUFA_NEIGHBORS)
            TF_CALLBACK(nowhere, 0, self.inputs.at, self.inputs.at, self.sums, &params);
        if (partners != TUFA_SELF_ALONE)
            meet_neighbors(self, pass, params);
        store(self, pass);
    }
    if (pass.partials)
        store_partials(self, pass.partials);
}

} // namespace tf
