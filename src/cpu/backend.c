/* The CPU back end's primitives. */
#include <omp.h>
#include <stdio.h>
#include <string.h>

#include "core/context.h"
#include "cpu/cpu.h"

enum {
    SMALLEST_CHUNK = 512,      /* elements that are worth waking a thread for */
    SMALLEST_COPY = 256 << 10, /* and bytes */
};

static tufa_simd widest_simd(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return TUFA_SIMD_PORTABLE;
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    return avx512 ? TUFA_SIMD_AVX512 : TUFA_SIMD_AVX2;
#else
    return TUFA_SIMD_PORTABLE;
#endif
}

static tufa_status open_cpu(tufa_context *context)
{
    static const char *const simd_names[] = {"", "portable C", "AVX2", "AVX-512"};
    const tufa_simd widest = widest_simd();
    context->simd = context->simd == TUFA_SIMD_BEST ? widest : TF_MIN(context->simd, widest);
    (void)snprintf(context->device_name, sizeof context->device_name, "CPU, %d thread%s, %s",
                   context->threads, context->threads == 1 ? "" : "s", simd_names[context->simd]);
    return TUFA_OK;
}

static tufa_status finish(tufa_context *context)
{
    (void)context;
    return TUFA_OK;
}

static bool reaches(tufa_context *context, tufa_space space, const void *address)
{
    (void)context;
    (void)address;
    return space == TUFA_HOST_MEMORY;
}

/* Splits [0, count) into about `shares` ranges a thread, none below `smallest`. */
static void for_each_range(const tufa_context *context, int64_t count, int shares, int64_t smallest,
                           void (*work)(int64_t, int64_t, const void *), const void *args)
{
    const int64_t chunk = TF_MAX(smallest, tf_divide_up(count, (int64_t)shares * context->threads));
#pragma omp parallel for schedule(dynamic) num_threads(context->threads) if (count > chunk)
    for (int64_t begin = 0; begin < count; begin += chunk)
        work(begin, TF_MIN(begin + chunk, count), args);
}

static tufa_status for_each(tufa_context *context, const tf_element *element, int64_t count, const void *args)
{
    for_each_range(context, count, 8, SMALLEST_CHUNK, element->on_cpu, args);
    return TUFA_OK;
}

typedef struct {
    char *to;
    const char *from; /* NULL: fill with `byte` */
    int byte;
} move_args;

static void move_range(int64_t begin, int64_t end, const void *shared)
{
    const move_args *args = shared;
    if (args->from)
        memcpy(args->to + begin, args->from + begin, (size_t)(end - begin));
    else
        memset(args->to + begin, args->byte, (size_t)(end - begin));
}

static tufa_status copy(tufa_context *context, void *to, const void *from, size_t bytes)
{
    for_each_range(context, (int64_t)bytes, 1, SMALLEST_COPY, move_range, &(move_args){to, from, 0});
    return TUFA_OK;
}

static tufa_status fill(tufa_context *context, void *memory, int byte, size_t bytes)
{
    for_each_range(context, (int64_t)bytes, 1, SMALLEST_COPY, move_range,
                   &(move_args){memory, nullptr, byte});
    return TUFA_OK;
}

static tufa_status scan(tufa_context *context, int64_t *values, int64_t count, int64_t *total)
{
    (void)context;
    int64_t sum = 0;
    for (int64_t i = 0; i < count; i++) {
        const int64_t value = values[i];
        values[i] = sum;
        sum += value;
    }
    *total = sum;
    return TUFA_OK;
}

static tufa_status scan_counts(tufa_context *context, int32_t *counts, int64_t count)
{
    (void)context;
    int32_t sum = 0;
    for (int64_t i = 0; i < count; i++) {
        sum += counts[i];
        counts[i] = sum - counts[i];
    }
    return TUFA_OK;
}

const tf_backend tf_cpu_backend = {
    .id = TUFA_BACKEND_CPU,
    .space = TUFA_HOST_MEMORY,
    .allocator = &tf_host_allocator,
    .open = open_cpu,
    .finish = finish,
    .reaches = reaches,
    .copy = copy,
    .fill = fill,
    .for_each = for_each,
    .scan = scan,
    .scan_counts = scan_counts,
    .sort = tf_cpu_sort,
    .sort_unique = tf_cpu_sort_unique,
    .engine = &tf_cpu_engine,
    .visitor = &tf_cpu_visitor,
    .pair_engine = &tf_cpu_pair_engine,
};
