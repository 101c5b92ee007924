#include "core/context.h"

#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MAX_THREADS = 4096,
};

/* Starting CUDA takes some tenths of a second, in which one CPU thread does about this many updates. */
constexpr double updates_a_thread_while_cuda_starts = 3e8;

#ifndef TF_HAVE_CUDA
const tf_backend *tf_cuda_backend(void)
{
    return nullptr;
}
#endif

static char *find_cache_folder(const char *chosen)
{
    const char *const candidates[][2] = {
        {chosen, ""},
        {getenv("TUFA_CACHE"), ""},
        {getenv("XDG_CACHE_HOME"), "/tufa"},
        {getenv("HOME"), "/.cache/tufa"},
    };
    for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++) {
        char *folder = nullptr;
        if (candidates[i][0] && *candidates[i][0])
            return asprintf(&folder, "%s%s", candidates[i][0], candidates[i][1]) < 0 ? nullptr : folder;
    }
    return nullptr;
}

static tufa_status check_options(tufa_context *context, const tufa_context_options *options)
{
    if ((unsigned)options->backend > TUFA_BACKEND_CUDA || (unsigned)options->simd > TUFA_SIMD_AVX512)
        return TF_FAIL(context, TUFA_INVALID, "unknown back end or SIMD level");
    if (options->threads < 0 || options->threads > MAX_THREADS)
        return TF_FAIL(context, TUFA_INVALID, "%d threads: the count must be from 0 to %d", options->threads,
                       MAX_THREADS);
    return TUFA_OK;
}

static tufa_status open_cuda(tufa_context *context)
{
    const tf_backend *cuda = tf_cuda_backend();
    if (!cuda)
        return TF_FAIL(context, TUFA_UNSUPPORTED, "this build of Tufa has no CUDA back end");
    TF_TRY(cuda->open(context));
    context->backend = cuda;
    context->pools[TUFA_DEVICE_MEMORY].allocator = cuda->allocator;
    return TUFA_OK;
}

static tufa_status open_backend(tufa_context *context, const tufa_context_options *options)
{
    TF_TRY(tf_cpu_backend.open(context));
    if (options->backend == TUFA_BACKEND_CUDA)
        return open_cuda(context);
    const bool small = options->expected_updates > 0 &&
                       options->expected_updates < updates_a_thread_while_cuda_starts * context->threads;
    if (options->backend == TUFA_BACKEND_AUTO && !small && open_cuda(context) != TUFA_OK)
        context->error[0] = '\0';
    return TUFA_OK;
}

tufa_context_options tufa_context_defaults(void)
{
    return (tufa_context_options){.backend = TUFA_BACKEND_AUTO};
}

tufa_status tufa_context_create(const tufa_context_options *options, tufa_context **context)
{
    const tufa_context_options chosen = options ? *options : tufa_context_defaults();
    tufa_context *made = *context = calloc(1, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    made->references = 1;
    made->backend = &tf_cpu_backend;
    made->threads = 1;
    made->pools[TUFA_HOST_MEMORY].allocator = &tf_host_allocator;
    for (int space = 0; space < 2; space++) {
        made->pools[space].limit = chosen.memory_limit[space] ? chosen.memory_limit[space] : SIZE_MAX;
        made->pools[space].separate = chosen.separate_allocations;
    }
    TF_TRY(check_options(made, &chosen));
    made->device = chosen.device;
    made->threads = chosen.threads ? chosen.threads : omp_get_max_threads();
    made->simd = chosen.simd;
    made->cache_folder = find_cache_folder(chosen.cache_folder);
    tufa_context_set_progress(made, chosen.progress, chosen.progress_user);
    return open_backend(made, &chosen);
}

tufa_context *tf_context_retain(tufa_context *context)
{
    context->references++;
    return context;
}

void tufa_context_destroy(tufa_context *context)
{
    if (!context || --context->references > 0)
        return;
    for (int space = 0; space < 2; space++)
        tf_pool_destroy(context, &context->pools[space]);
    free(context->cache_folder);
    free(context);
}

tufa_status tufa_context_fail(tufa_context *context, tufa_status status, const char *format, ...)
{
    char message[sizeof context->error];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(context->error, message, strlen(message) + 1);
    return status;
}

void *tf_new(tufa_context *context, size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        tf_set_error(context, "out of host memory: %zu bytes are needed", bytes);
    return memory;
}

tufa_status tf_report_progress(tufa_context *context, int64_t done, int64_t total)
{
    if (!context->progress || context->progress(done, total, context->progress_user) || done == total)
        return TUFA_OK;
    return TF_FAIL(context, TUFA_CANCELLED, "cancelled after %lld of %lld", (long long)done,
                   (long long)total);
}

const tf_backend *tf_backend_in(const tufa_context *context, tufa_space space)
{
    return space == TUFA_HOST_MEMORY ? &tf_cpu_backend : context->backend;
}

const char *tufa_context_error(const tufa_context *context)
{
    return context ? context->error : "out of host memory";
}

tufa_backend tufa_context_backend(const tufa_context *context)
{
    return context->backend->id;
}

tufa_space tufa_context_space(const tufa_context *context)
{
    return context->backend->space;
}

const char *tufa_context_device_name(const tufa_context *context)
{
    return context->device_name;
}

int tufa_context_threads(const tufa_context *context)
{
    return context->threads;
}

void tufa_context_set_progress(tufa_context *context, tufa_progress_fn progress, void *user)
{
    context->progress = progress;
    context->progress_user = user;
}

const char *tufa_type_name(tufa_type type)
{
    static const char *const names[] = {"f32", "f64", "i32", "u8",  "i8", "u16",
                                        "i16", "u32", "i64", "u64", "f16"};
    return (unsigned)type < TUFA_TYPE_COUNT ? names[type] : "unknown";
}

double tf_clock(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
