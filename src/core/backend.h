/* The back-end table: the primitives that every algorithm is written over. Their work is queued in order;
 * `copy` and `finish` wait for it. */
#ifndef TF_BACKEND_H
#define TF_BACKEND_H

#include "core/pool.h"

TUFA_BEGIN_DECLS

/* A per-element function, as each compiler built it. core/element.h defines these. */
typedef struct {
    void (*on_cpu)(int64_t begin, int64_t end, const void *args);
    void (*on_cuda)(int64_t count, const void *args);
} tf_element;

#define TF_NO_KEY UINT64_MAX

typedef struct {
    tufa_backend id;
    tufa_space space;
    const tf_allocator *allocator;

    /* Fills in what the context knows of its processor. */
    tufa_status (*open)(tufa_context *context);
    tufa_status (*finish)(tufa_context *context);
    /* Whether code running in a space can reach an address, as far as the back end can tell. */
    bool (*reaches)(tufa_context *context, tufa_space space, const void *address);

    tufa_status (*copy)(tufa_context *context, void *to, const void *from, size_t bytes);
    tufa_status (*fill)(tufa_context *context, void *memory, int byte, size_t bytes);
    tufa_status (*for_each)(tufa_context *context, const tf_element *element, int64_t count,
                            const void *args);
    /* Replaces each value with the sum of those before it. */
    tufa_status (*scan)(tufa_context *context, int64_t *values, int64_t count, int64_t *total);
    /* The same for counts whose sum fits their type, without waiting. One entry more will hold the total. */
    tufa_status (*scan_counts)(tufa_context *context, int32_t *counts, int64_t count);
    /* Sorts values by their keys, which are below 2^bits. Equal keys keep their order. */
    tufa_status (*sort)(tufa_context *context, uint64_t *keys, int32_t *values, int64_t count, int bits);
    /* Leaves the distinct keys but TF_NO_KEY at the front, in order, and their number in *count. */
    tufa_status (*sort_unique)(tufa_context *context, uint64_t *keys, int64_t *count);

    const struct tf_engine *engine;           /* see grid/engine.h */
    const struct tf_visitor *visitor;         /* see grid/visitor.h */
    const struct tf_pair_engine *pair_engine; /* see pairs/engine.h */
} tf_backend;

extern const tf_backend tf_cpu_backend;

/* NULL in a build without CUDA. */
const tf_backend *tf_cuda_backend(void);

TUFA_END_DECLS

#endif
