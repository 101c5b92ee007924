/* From a problem to a sweep's machine code: program.c writes the text, nvrtc.c compiles it, and cache.c
 * keeps the result on disk. */
#ifndef TF_CUDA_COMPILER_H
#define TF_CUDA_COMPILER_H

#include "grid/visitor.h"
#include "pairs/engine.h"
#include "sources.h"

/* Machine code, which free() releases. */
typedef struct {
    char *bytes;
    size_t size;
} tf_binary;

typedef struct {
    uint64_t halves[2];
} tf_digest;

/* One of the files in sweeps/, and the #define lines that tune it. */
typedef struct {
    const char *file;
    char tuning[512];
} tf_sweep_variant;

/* Whether a kernel that indexes this far is compiled with 64-bit slots. */
TUFA_INLINE bool tf_needs_long_slots(int64_t largest_index)
{
    return largest_index > INT32_MAX;
}

tufa_status tf_program_build(tufa_context *context, const tf_problem *problem,
                             const tf_sweep_variant *variant, int compute_capability, tf_binary *binary);

tufa_status tf_program_build_visit(tufa_context *context, const tf_visit_problem *problem,
                                   const tf_sweep_variant *variant, int compute_capability,
                                   tf_binary *binary);

tufa_status tf_program_build_pairs(const tf_pair_problem *problem, const tf_sweep_variant *variant,
                                   int compute_capability, tf_binary *binary);

tufa_status tf_nvrtc_compile(tufa_context *context, tf_callback callback, const char *text,
                             int compute_capability, tf_binary *binary);

/* Mixes bytes into a digest, which starts as zero. It guards against accidents, not attacks. */
void tf_digest_add(tf_digest *digest, const void *bytes, size_t size);

/* The cache only saves time, so a missing, damaged or unwritable entry is no error. */
bool tf_cache_read(const tufa_context *context, tf_digest key, tf_binary *binary);
void tf_cache_write(const tufa_context *context, tf_digest key, const tf_binary *binary);

#endif
