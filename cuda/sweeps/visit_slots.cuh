// Visits consecutive slots. A thread takes as many as make its loads wide enough to fill the memory bus.
#include "sweeps/pointwise.cuh"

namespace tf
{

constexpr int width = TF_VECTOR, all_stepped = (1 << width) - 1;
using Values = Vector<Stored, width>;

// A vector as plain bits, which the compiler moves in one piece.
template <int bytes> struct Bits {
    using Type = uint4;
};
template <> struct Bits<2> {
    using Type = uint16_t;
};
template <> struct Bits<4> {
    using Type = uint32_t;
};
template <> struct Bits<8> {
    using Type = uint2;
};
using Whole = Bits<sizeof(Values)>::Type;

TF_VISIT_KERNEL(const void *)
{
    const Slot first = ((Slot)blockIdx.x * TF_TEAM + threadIdx.x) * width;
    if (first >= pass.topology.slot_count)
        return;
    const auto at = as_unsigned(first);
    const int stepped =
        load(reinterpret_cast<const uint32_t *>(pass.stepped) + at / 32) >> at % 32 & all_stepped;
    Values held[components];
#pragma unroll
    for (int f = 0; f < components; f++)
        held[f] = __builtin_bit_cast(Values, *reinterpret_cast<const Whole *>(arrays.in[f] + at));

#pragma unroll
    for (int i = 0; i < width; i++) {
        if (!(stepped >> i & 1))
            continue;
        Stored stored[components];
#pragma unroll
        for (int f = 0; f < components; f++)
            stored[f] = held[f].at[i];
        update(stored, pass, arrays, params, first + i);
#pragma unroll
        for (int f = 0; f < components; f++)
            held[f].at[i] = stored[f];
    }

    // What a gap holds does not matter, but an idle cell must stay as it is.
    if (!TF_HAS_IDLE_CELLS || stepped == all_stepped) {
#pragma unroll
        for (int f = 0; f < components; f++)
            *reinterpret_cast<Whole *>(arrays.out[f] + at) = __builtin_bit_cast(Whole, held[f]);
        return;
    }
#pragma unroll
    for (int i = 0; i < width; i++)
#pragma unroll
        for (int f = 0; f < components; f++)
            if (stepped >> i & 1)
                arrays.out[f][at + i] = held[f].at[i];
}

} // namespace tf
