/* The stencil macros as the host compiler sees them: they inline the callback into loops for each precision
 * and instruction set, and embed the file's text for the GPU. */
#ifndef TUFA_KERNEL_HOST_H
#define TUFA_KERNEL_HOST_H

#include <tufa/embed.h>
#include <tufa/kernel/job.h>

#define TUFA_COMPILING_FOR_HOST_ 1
#define TUFA_SOURCE_FILE_ __BASE_FILE__
#define TUFA_COMPONENT_ROOM_ TUFA_MAX_COMPONENTS
#define TUFA_REDUCTION_ROOM_ TUFA_MAX_REDUCTIONS
#define TUFA_COPY_BITS_ __builtin_memcpy
#define TUFA_PLAIN_IS_ZERO_FLUX_ false /* not known until run time */
#define tufa_reciprocal_(x) (1 / (x))

#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#pragma clang diagnostic ignored "-Wpass-failed" /* not every callback can be vectorised */
#define TUFA_UNROLL_ _Pragma("unroll")
#if __clang_major__ >= 22
/* Its vectoriser gives every lane the last one's result where a callback's value passes through a branch. */
#define TUFA_VECTORIZE_ _Pragma("clang loop vectorize(disable)")
#else
#define TUFA_VECTORIZE_ _Pragma("clang loop vectorize(assume_safety) unroll(disable) interleave(disable)")
#endif
#define TUFA_VECTORIZE_ONCE_ TUFA_VECTORIZE_
#define TUFA_SCHEDULED_ TUFA_TUNED_
#define TUFA_TUNED_ static
#elif !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__)
/* A cell then lives in memory, and specialising the loops would only take minutes to compile. */
#define TUFA_UNTUNED_
#define TUFA_UNROLL_
#define TUFA_VECTORIZE_
#define TUFA_VECTORIZE_ONCE_
#define TUFA_SCHEDULED_ TUFA_TUNED_
#define TUFA_TUNED_ static __attribute__((optimize("O0", "fp-contract=off")))
#else
#define TUFA_UNROLL_ _Pragma("GCC unroll 64")
#define TUFA_VECTORIZE_ONCE_ _Pragma("GCC ivdep")
#define TUFA_VECTORIZE_ TUFA_VECTORIZE_ONCE_ _Pragma("GCC unroll 4")
/* Threading jumps through the tests for many missing neighbours leaves a loop that does not vectorise. */
#define TUFA_TUNED_ static __attribute__((optimize("O3", "fp-contract=off", "no-thread-jumps")))
/* For a loop with more values than registers. */
#define TUFA_SCHEDULED_ \
    static __attribute__((optimize("O3", "fp-contract=off", "schedule-insns", "sched-pressure")))
#endif

#ifdef __x86_64__
#define TUFA_FOR_AVX2_ __attribute__((target("avx2,fma")))
#define TUFA_FOR_AVX512_ __attribute__((target("avx2,fma,avx512f,avx512vl,avx512bw,avx512dq")))
#else
#define TUFA_FOR_AVX2_
#define TUFA_FOR_AVX512_
#endif

#ifdef TUFA_INTEGER
#define TUFA_IS_INTEGER_ true
#else
#define TUFA_IS_INTEGER_ false
#endif

#ifdef TUFA_KERNEL_H
TUFA_APPEND_(0, "tufa_sources_:")
TUFA_APPEND_(2, ".byte 0")
TUFA_EMBED(TUFA_SOURCE_FILE_)
extern const char tufa_sources_[] __attribute__((visibility("hidden")));
#endif

/* Steps a job's spans, and returns any faults. This is a macro because a callback that came through a pointer
 * would not always be inlined. */
#define TUFA_DEFINE_SPANS_(name, params_type, precision)                                                  \
    TUFA_INLINE unsigned name##_##precision##_spans_(const tufa_job_ *job, const params_type *params,     \
                                                     tufa_edges_ edges, bool report)                      \
    {                                                                                                     \
        tufa_rule_##precision copy[TUFA_MAX_COMPONENTS];                                                  \
        const tufa_rule_##precision *rules = tufa_rules_for_##precision(job, &name##_spec_, edges, copy); \
        unsigned faults = 0;                                                                              \
        for (int s = 0; s < job->span_count; s++) {                                                       \
            const tufa_span_ span = job->spans[s];                                                        \
            if (edges == TUFA_EDGES_NONE_)                                                                \
                tufa_fetch_ahead_(job->ahead);                                                            \
            const ptrdiff_t count =                                                                       \
                (ptrdiff_t)(edges == TUFA_EDGES_NONE_ ? span.groups : 1) * TUFA_GROUP_CELLS_;             \
            TUFA_VECTORIZE_                                                                               \
            for (ptrdiff_t i = 0; i < count; i++) {                                                       \
                tufa_cell_##precision cell;                                                               \
                tufa_enter_##precision(&cell, job, &name##_spec_, edges, rules, span, i);                 \
                name##_##precision(&cell, params);                                                        \
                faults |= tufa_leave_##precision(&cell, report);                                          \
            }                                                                                             \
        }                                                                                                 \
        return faults;                                                                                    \
    }

#ifdef TUFA_UNTUNED_
#define TUFA_BY_EDGES_(spans, job, params, report) spans(&(job), &(params), (job).edges, report)
#else
#define TUFA_BY_EDGES_(spans, job, params, report)                                            \
    ((job).edges == TUFA_EDGES_NONE_    ? spans(&(job), &(params), TUFA_EDGES_NONE_, report)  \
     : (job).edges == TUFA_EDGES_PLAIN_ ? spans(&(job), &(params), TUFA_EDGES_PLAIN_, report) \
                                        : spans(&(job), &(params), TUFA_EDGES_ANY_, report))
#endif

/* Copies of the job and the parameters cannot alias the output, so they stay in registers. */
#define TUFA_DEFINE_LOOP_(name, params_type, precision, simd, target)               \
    TUFA_TUNED_ target bool name##_##precision##_##simd##_(const tufa_job_ *shared) \
    {                                                                               \
        const tufa_job_ job = *shared;                                              \
        const params_type params = *(const params_type *)job.params;                \
        if (name##_spec_.reductions[0] != TUFA_NO_REDUCTION && job.terms)           \
            return !TUFA_BY_EDGES_(name##_##precision##_spans_, job, params, true); \
        return !TUFA_BY_EDGES_(name##_##precision##_spans_, job, params, false);    \
    }

#define TUFA_DEFINE_LOOPS_(name, params_type, precision)                                    \
    static void name##_##precision##_call_(tufa_cell_##precision *cell, const void *params) \
    {                                                                                       \
        name##_##precision(cell, (const params_type *)params);                              \
    }                                                                                       \
    static bool name##_##precision##_checked_(const tufa_job_ *job)                         \
    {                                                                                       \
        return tufa_check_job_##precision(job, name##_##precision##_call_);                 \
    }                                                                                       \
    TUFA_DEFINE_SPANS_(name, params_type, precision)                                        \
    TUFA_DEFINE_LOOP_(name, params_type, precision, portable, )                             \
    TUFA_DEFINE_LOOP_(name, params_type, precision, avx2, TUFA_FOR_AVX2_)                   \
    TUFA_DEFINE_LOOP_(name, params_type, precision, avx512, TUFA_FOR_AVX512_)

#define TUFA_LOOPS_(prefix)                                      \
    {                                                            \
        prefix##_checked_,                                       \
        {                                                        \
            prefix##_portable_, prefix##_avx2_, prefix##_avx512_ \
        }                                                        \
    }

#define TUFA_PARAMS_SIZE_(params_type) \
    (__builtin_types_compatible_p(params_type, tufa_no_params) ? 0 : sizeof(params_type))

/* All is defined in the second reading, when host functions such as `validate` have been declared. */
#define TUFA_DEFINE_wide(name, params_type, ...)
#define TUFA_DEFINE_narrow(name, params_type, ...)                                                           \
    _Static_assert(sizeof(params_type) <= TUFA_MAX_PARAMS_SIZE, "parameters exceed TUFA_MAX_PARAMS_SIZE");   \
    static const tufa_stencil_spec name##_spec_ = {__VA_ARGS__};                                             \
    TUFA_DEFINE_LOOPS_(name, params_type, narrow)                                                            \
    TUFA_DEFINE_LOOPS_(name, params_type, wide)                                                              \
    static const struct tufa_stencil_code name##_code_ = {TUFA_KERNEL_ABI_, TUFA_IS_INTEGER_, tufa_sources_, \
                                                          TUFA_LOOPS_(name##_narrow),                        \
                                                          TUFA_LOOPS_(name##_wide)};                         \
    const tufa_stencil name = {#name, {__VA_ARGS__}, TUFA_PARAMS_SIZE_(params_type), &name##_code_, NULL};

#endif
