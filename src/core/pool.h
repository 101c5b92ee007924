/* The memory pool: slabs from the system, cut into segments by best fit and merged again when freed. */
#ifndef TF_POOL_H
#define TF_POOL_H

#include <tufa/memory.h>

TUFA_BEGIN_DECLS

/* Where a pool's slabs come from. */
typedef struct {
    const char *name;
    void *(*allocate)(tufa_context *context, size_t bytes); /* NULL if it cannot */
    void (*release)(tufa_context *context, void *memory);
    size_t (*available)(tufa_context *context);
} tf_allocator;

typedef struct {
    const tf_allocator *allocator; /* NULL: the context has no such memory */
    size_t limit;
    bool separate;
    struct tf_segment *segments; /* each slab's in address order */
    tufa_memory_report report;
} tf_pool;

extern const tf_allocator tf_host_allocator;

/* Takes `count` uninitialised items of `size` bytes, and stores their address in the pointer that `memory`
 * points to: NULL on failure, and never NULL otherwise. tufa_memory_free gives them back. */
tufa_status tf_allocate_in(tufa_context *context, tufa_space space, tufa_owner owner, int64_t count,
                           size_t size, void *memory);

/* The same, in the back end's own space. */
tufa_status tf_allocate(tufa_context *context, tufa_owner owner, int64_t count, size_t size, void *memory);

/* Readies one free stretch in the back end's space for the allocations that follow, if there is room for it.
 */
void tf_pool_reserve(tufa_context *context, size_t bytes);

/* Exchanges the owners of two equal allocations in the back end's space, whose holders have swapped them. */
void tf_swap_owners(tufa_context *context, const void *first, const void *second);

/* Gives every slab back to the system, in use or not. */
void tf_pool_destroy(tufa_context *context, tf_pool *pool);

TUFA_END_DECLS

#endif
