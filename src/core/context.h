/* The context's insides, and how library code reports errors. Internal names start with tf_. */
#ifndef TF_CONTEXT_H
#define TF_CONTEXT_H

#include <tufa/half.h>

#include "core/backend.h"
#include "core/pool.h"

TUFA_BEGIN_DECLS

struct tufa_context {
    int references;
    const tf_backend *backend;
    tf_pool pools[2]; /* by tufa_space */

    int device, threads;
    tufa_simd simd;
    char *cache_folder; /* NULL: no cache */
    char device_name[256];

    tufa_progress_fn progress;
    void *progress_user;
    char error[4096];
};

/* Returns from the calling function if a call fails. */
#define TF_TRY(call)                       \
    do {                                   \
        const tufa_status tried_ = (call); \
        if (tried_ != TUFA_OK)             \
            return tried_;                 \
    } while (0)

#define tf_set_error(context, ...) (void)tufa_context_fail(context, TUFA_OK, __VA_ARGS__)

/* Records a message, and has the value `status`. A macro, so that static analysis sees that value. */
#define TF_FAIL(context, status, ...) (tf_set_error(context, __VA_ARGS__), (status))

#define TF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TF_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Keeps the context alive until a matching tufa_context_destroy. */
tufa_context *tf_context_retain(tufa_context *context);

/* Zeroed host memory for a handle, which free() releases. NULL, with the error set, if there is none. */
void *tf_new(tufa_context *context, size_t bytes);

/* Tells the progress callback, and returns TUFA_CANCELLED if it asks to stop before the end. */
tufa_status tf_report_progress(tufa_context *context, int64_t done, int64_t total);

/* Seconds on a clock that never jumps. */
double tf_clock(void);

/* The back end that works on memory in this space. */
const tf_backend *tf_backend_in(const tufa_context *context, tufa_space space);

/* A float is compared as a float, so that 0.1 selects the cells that were given 0.1. */
TUFA_INLINE double tf_bound_as_stored(double bound, tufa_type type)
{
    if (type == TUFA_F16)
        return tufa_half_to_float(tufa_half_from_float((float)bound));
    return type == TUFA_F32 ? (float)bound : bound;
}

TUFA_INLINE int64_t tf_divide_up(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit;
}

TUFA_END_DECLS

#endif
