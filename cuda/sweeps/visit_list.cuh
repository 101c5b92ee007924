// Visits listed cells, a thread for each.
#include "sweeps/pointwise.cuh"

namespace tf
{

TF_VISIT_KERNEL(const void *)
{
    const Slot cell = (Slot)blockIdx.x * TF_TEAM + threadIdx.x;
    if (cell >= pass.listed)
        return;
    Stored *places[components], stored[components];
#pragma unroll
    for (int q = 0; q < components; q++) {
        places[q] = arrays.out[q] + tf_listed_place(&pass, q, cell);
        stored[q] = *places[q];
    }
    update(stored, pass, arrays, params, cell);
#pragma unroll
    for (int q = 0; q < components; q++)
        *places[q] = stored[q];
}

} // namespace tf
