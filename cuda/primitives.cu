// Scanning and sorting through Thrust, with its scratch memory from the pool.
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include "backend.h"

namespace
{

struct PoolAllocator {
    using value_type = char;
    tufa_context *context;

    char *allocate(std::ptrdiff_t bytes)
    {
        char *memory = nullptr;
        if (const tufa_status status = tf_allocate(context, TUFA_OWNER_SCRATCH, bytes, 1, &memory))
            throw status;
        return memory;
    }

    void deallocate(char *memory, size_t)
    {
        tufa_memory_free(context, memory);
    }
};

// Calls work(policy), and lets no exception out.
template <class Work> tufa_status with_thrust(tufa_context *context, Work work)
{
    TF_TRY(tf_cuda_select(context));
    try {
        PoolAllocator allocator{context};
        work(thrust::cuda::par_nosync(allocator));
        return TUFA_OK;
    } catch (tufa_status status) {
        return status;
    } catch (const std::exception &error) {
        return TF_FAIL(context, TUFA_DEVICE_FAILED, "CUDA: %s", error.what());
    }
}

tufa_status read_last(tufa_context *context, const int64_t *values, int64_t count, void *last)
{
    return tufa_memory_copy(context, last, values + count - 1, sizeof *values);
}

} // namespace

tufa_status tf_cuda_scan(tufa_context *context, int64_t *values, int64_t count, int64_t *total)
{
    int64_t last = *total = 0;
    if (count == 0)
        return TUFA_OK;
    TF_TRY(read_last(context, values, count, &last));
    TF_TRY(with_thrust(context,
                       [&](auto policy) { thrust::exclusive_scan(policy, values, values + count, values); }));
    TF_TRY(read_last(context, values, count, total));
    *total += last;
    return TUFA_OK;
}

tufa_status tf_cuda_sort_unique(tufa_context *context, uint64_t *keys, int64_t *count)
{
    if (*count == 0)
        return TUFA_OK;
    TF_TRY(with_thrust(context, [&](auto policy) {
        thrust::sort(policy, keys, keys + *count);
        *count = thrust::unique(policy, keys, keys + *count) - keys;
    }));
    uint64_t last = 0;
    TF_TRY(read_last(context, reinterpret_cast<int64_t *>(keys), *count, &last));
    *count -= last == TF_NO_KEY;
    return TUFA_OK;
}
