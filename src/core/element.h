/* Per-element functions. A header of them is included by one C file and also built by nvcc, so an algorithm
 * is written once for both back ends:
 *
 *   TF_ELEMENT(scale, scale_args) { args->values[i] *= args->factor; }
 *   TF_FOR_EACH(context, scale, count, &args);
 *
 * Elements run in any order and at the same time. */
#ifndef TF_ELEMENT_H
#define TF_ELEMENT_H

#include "core/context.h"

#ifdef __CUDACC__

#define TF_INLINE static __device__ __forceinline__

#define TF_ELEMENT(name, args_type)                                                                  \
    TF_INLINE void name(const args_type *args, int64_t i);                                           \
    static __global__ void name##_kernel(int64_t count, const __grid_constant__ args_type args)      \
    {                                                                                                \
        const int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;                            \
        if (i < count)                                                                               \
            name(&args, i);                                                                          \
    }                                                                                                \
    extern "C" void tf_##name##_on_cuda(int64_t count, const void *args)                             \
    {                                                                                                \
        name##_kernel<<<(unsigned)tf_divide_up(count, 256), 256>>>(count, *(const args_type *)args); \
    }                                                                                                \
    TF_INLINE void name(const args_type *args, int64_t i)

TF_INLINE void tf_atomic_or(uint64_t *target, uint64_t bits)
{
    atomicOr((unsigned long long *)target, bits);
}

TF_INLINE void tf_atomic_and(uint64_t *target, uint64_t bits)
{
    atomicAnd((unsigned long long *)target, bits);
}

TF_INLINE uint32_t tf_atomic_increment(uint32_t *target)
{
    return atomicAdd(target, 1);
}

TF_INLINE void tf_atomic_add(int64_t *target, int64_t amount)
{
    atomicAdd((unsigned long long *)target, (unsigned long long)amount);
}

/* Looks first, since most values lose and many elements may share a target. */
TF_INLINE void tf_atomic_max(int64_t *target, int64_t value)
{
    if (value > *(volatile int64_t *)target)
        atomicMax((long long *)target, (long long)value);
}

/* For values that other elements change meanwhile. */
TF_INLINE int32_t tf_atomic_load(const int32_t *target)
{
    return *(const volatile int32_t *)target;
}

TF_INLINE void tf_atomic_store(int32_t *target, int32_t value)
{
    *(volatile int32_t *)target = value;
}

/* Neighbouring threads take neighbouring items. */
#define TF_CHUNK_STRIDE_ 32
#define TF_UNROLLED _Pragma("unroll")

/* Stores `desired` if the target holds `expected`, and returns what it held. */
TF_INLINE int32_t tf_atomic_exchange_if(int32_t *target, int32_t expected, int32_t desired)
{
    return atomicCAS(target, expected, desired);
}

#else

#define TF_INLINE TUFA_INLINE

#ifdef TF_HAVE_CUDA
#define TF_ON_CUDA_(name) tf_##name##_on_cuda
#else
#define TF_ON_CUDA_(name) nullptr
#endif

/* Plain x86-64 has no instruction for counting bits. */
#if defined(__x86_64__) && !defined(__clang__)
#define TF_CLONED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define TF_CLONED
#endif

#define TF_ELEMENT(name, args_type)                                                                     \
    TF_INLINE void name(const args_type *args, int64_t i);                                              \
    void tf_##name##_on_cuda(int64_t count, const void *args);                                          \
    static TF_CLONED void name##_on_cpu(int64_t begin, int64_t end, const void *shared)                 \
    {                                                                                                   \
        const args_type args = *(const args_type *)shared;                                              \
        for (int64_t i = begin; i < end; i++)                                                           \
            name(&args, i);                                                                             \
    }                                                                                                   \
    static tufa_status name##_for_each(tufa_context *context, const tf_backend *backend, int64_t count, \
                                       const args_type *args)                                           \
    {                                                                                                   \
        static const tf_element element = {name##_on_cpu, TF_ON_CUDA_(name)};                           \
        return count > 0 ? backend->for_each(context, &element, count, args) : TUFA_OK;                 \
    }                                                                                                   \
    TF_INLINE void name(const args_type *args, int64_t i)

#define TF_FOR_EACH(context, name, count, args) name##_for_each(context, (context)->backend, count, args)
#define TF_FOR_EACH_IN(context, space, name, count, args) \
    name##_for_each(context, tf_backend_in(context, space), count, args)

TF_INLINE void tf_atomic_or(uint64_t *target, uint64_t bits) // NOLINT(readability-non-const-parameter)
{
    __atomic_fetch_or(target, bits, __ATOMIC_RELAXED);
}

TF_INLINE void tf_atomic_and(uint64_t *target, uint64_t bits) // NOLINT(readability-non-const-parameter)
{
    __atomic_fetch_and(target, bits, __ATOMIC_RELAXED);
}

TF_INLINE uint32_t tf_atomic_increment(uint32_t *target) // NOLINT(readability-non-const-parameter)
{
    return __atomic_fetch_add(target, 1, __ATOMIC_RELAXED);
}

TF_INLINE void tf_atomic_add(int64_t *target, int64_t amount) // NOLINT(readability-non-const-parameter)
{
    __atomic_fetch_add(target, amount, __ATOMIC_RELAXED);
}

TF_INLINE void tf_atomic_max(int64_t *target, int64_t value) // NOLINT(readability-non-const-parameter)
{
    int64_t seen = __atomic_load_n(target, __ATOMIC_RELAXED);
    while (value > seen &&
           !__atomic_compare_exchange_n(target, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

TF_INLINE int32_t tf_atomic_load(const int32_t *target)
{
    return __atomic_load_n(target, __ATOMIC_RELAXED);
}

TF_INLINE void tf_atomic_store(int32_t *target, int32_t value) // NOLINT(readability-non-const-parameter)
{
    __atomic_store_n(target, value, __ATOMIC_RELAXED);
}

#define TF_CHUNK_STRIDE_ 1
#define TF_UNROLLED

// NOLINTNEXTLINE(readability-non-const-parameter)
TF_INLINE int32_t tf_atomic_exchange_if(int32_t *target, int32_t expected, int32_t desired)
{
    __atomic_compare_exchange_n(target, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
}

#endif

/* The elements that `count` items need when each takes several. */
TUFA_INLINE int64_t tf_elements_for(int64_t count, int each)
{
    return tf_divide_up(count, (int64_t)32 * each) * 32;
}

/* Item k of element i, in the order that suits its back end. It may be past the last. */
TF_INLINE int64_t tf_item_of(int64_t i, int k, int each)
{
    return i / TF_CHUNK_STRIDE_ * TF_CHUNK_STRIDE_ * each + i % TF_CHUNK_STRIDE_ + k * TF_CHUNK_STRIDE_;
}

/* An element that leaves a partial sum takes a chunk of items. */
enum {
    TF_CHUNK_ITEMS = 16,
};

TUFA_INLINE int64_t tf_chunk_count(int64_t count)
{
    return tf_elements_for(count, TF_CHUNK_ITEMS);
}

#define TF_FOR_CHUNK(item, i, count)                                                                   \
    for (int64_t item = tf_item_of(i, 0, TF_CHUNK_ITEMS),                                              \
                 end_ = TF_MIN((item) + (int64_t)TF_CHUNK_ITEMS * TF_CHUNK_STRIDE_, (int64_t)(count)); \
         (item) < end_; (item) += TF_CHUNK_STRIDE_)

/* Copies one value of 1, 2, 4 or 8 bytes between arrays. */
TF_INLINE void tf_copy_value(void *to, int64_t to_index, const void *from, int64_t from_index, int size)
{
    if (size == 4)
        ((uint32_t *)to)[to_index] = ((const uint32_t *)from)[from_index];
    else if (size == 8)
        ((uint64_t *)to)[to_index] = ((const uint64_t *)from)[from_index];
    else if (size == 2)
        ((uint16_t *)to)[to_index] = ((const uint16_t *)from)[from_index];
    else
        ((uint8_t *)to)[to_index] = ((const uint8_t *)from)[from_index];
}

/* A binary search. Moves `first` up to the first index below `end` at which `is_before`, an expression in
 * `middle`, no longer holds. */
#define TF_BISECT(first, end, is_before)               \
    for (int64_t limit_ = (end); (first) < limit_;) {  \
        const int64_t middle = ((first) + limit_) / 2; \
        if (is_before)                                 \
            (first) = (__typeof__(first))(middle + 1); \
        else                                           \
            limit_ = middle;                           \
    }

/* The position of the lowest set bit, of which there is one. */
TF_INLINE int tf_lowest_bit(uint64_t bits)
{
#ifdef __CUDACC__
    return __ffsll((long long)bits) - 1;
#else
    return __builtin_ctzll(bits);
#endif
}

/* And of the highest. */
TF_INLINE int tf_highest_bit(uint64_t bits)
{
#ifdef __CUDACC__
    return 63 - __clzll((long long)bits);
#else
    return 63 - __builtin_clzll(bits);
#endif
}

#endif
