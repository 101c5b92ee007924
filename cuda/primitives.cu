// Scanning and sorting through Thrust and CUB, with their scratch memory from the pool.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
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

// Calls work(scratch, bytes) as CUB wants it: first to learn the bytes, and then with them.
template <class Work> tufa_status with_cub(tufa_context *context, Work work)
{
    size_t bytes = 0;
    void *scratch = nullptr;
    TF_TRY(tf_cuda_select(context));
    TF_TRY(tf_cuda_check(context, work(scratch, bytes)));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, bytes, 1, &scratch));
    const tufa_status status = tf_cuda_check(context, work(scratch, bytes));
    tufa_memory_free(context, scratch);
    return status;
}

template <class T> cudaError_t bring_back(T *to, cub::DoubleBuffer<T> sorted, int64_t count)
{
    return sorted.Current() == to
               ? cudaSuccess
               : cudaMemcpyAsync(to, sorted.Current(), count * sizeof *to, cudaMemcpyDeviceToDevice);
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

tufa_status tf_cuda_scan_counts(tufa_context *context, int32_t *counts, int64_t count)
{
    return with_cub(context, [&](void *scratch, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, counts, (uint32_t)count);
    });
}

tufa_status tf_cuda_sort(tufa_context *context, uint64_t *keys, int32_t *values, int64_t count, int bits)
{
    uint64_t *spare = nullptr;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, count, sizeof *keys + sizeof *values, &spare));
    cub::DoubleBuffer<uint64_t> key_buffers(keys, spare);
    cub::DoubleBuffer<int32_t> value_buffers(values, reinterpret_cast<int32_t *>(spare + count));
    tufa_status status = with_cub(context, [&](void *scratch, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, value_buffers, (uint32_t)count, 0,
                                               bits);
    });
    if (status == TUFA_OK)
        status = tf_cuda_check(context, bring_back(keys, key_buffers, count));
    if (status == TUFA_OK)
        status = tf_cuda_check(context, bring_back(values, value_buffers, count));
    tufa_memory_free(context, spare);
    return status;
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
