/* The parts of the CPU back end that have files of their own. */
#ifndef TF_CPU_H
#define TF_CPU_H

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "grid/engine.h"
#include "grid/visitor.h"
#include "pairs/engine.h"

tufa_status tf_cpu_sort(tufa_context *context, uint64_t *keys, int32_t *values, int64_t count, int bits);
tufa_status tf_cpu_sort_unique(tufa_context *context, uint64_t *keys, int64_t *count);

extern const tf_engine tf_cpu_engine;
extern const tf_visitor tf_cpu_visitor;
extern const tf_pair_engine tf_cpu_pair_engine;

/* Some processors take a hundred times as long over subnormal numbers, and every diffusion front has them.
 * If asked to, makes the calling thread treat them as 0. Returns the mode to restore. */
static inline unsigned tf_flush_subnormals(bool flush)
{
#ifdef __x86_64__
    const unsigned flush_results = 0x8000, flush_operands = 0x40, before = _mm_getcsr();
    _mm_setcsr(before | (flush ? flush_results | flush_operands : 0));
    return before;
#else
    (void)flush;
    return 0;
#endif
}

static inline void tf_restore_subnormals(unsigned before)
{
#ifdef __x86_64__
    _mm_setcsr(before);
#else
    (void)before;
#endif
}

#endif
