/* The context's memory pools, one for each space. Every array in the library comes from them. */
#ifndef TUFA_MEMORY_H
#define TUFA_MEMORY_H

#include <tufa/context.h>

TUFA_BEGIN_DECLS

typedef enum {
    TUFA_OWNER_GRID,
    TUFA_OWNER_FIELD,
    TUFA_OWNER_SWEEP,   /* plans, and the second copy of the fields being stepped */
    TUFA_OWNER_SOLVER,  /* multigrid levels and work vectors */
    TUFA_OWNER_VOLUME,  /* images read from files or generated */
    TUFA_OWNER_SCRATCH, /* given back before the call that took it returns */
    TUFA_OWNER_USER,
    TUFA_OWNER_PARTICLES,
    TUFA_OWNER_TREE,
    TUFA_OWNER_NEIGHBORS, /* cell lists, pair lists and Verlet lists */
    TUFA_OWNER_COUNT,
} tufa_owner;

typedef struct {
    size_t in_use, peak;
} tufa_usage;

typedef struct {
    tufa_usage total, by_owner[TUFA_OWNER_COUNT];
    size_t reserved;            /* held from the system, in use or not */
    size_t available;           /* what could still be allocated, given the machine and the limit */
    int64_t system_allocations; /* how often the pool has had to ask the system */
} tufa_memory_report;

/* The state of one pool. */
tufa_memory_report tufa_memory_query(tufa_context *context, tufa_space space);

/* "grid", "field" and so on. */
const char *tufa_owner_name(tufa_owner owner);

/* Takes uninitialised memory, aligned to 256 bytes, from a pool. It lasts until it is freed, or until the
 * context and all its objects are destroyed. */
tufa_status tufa_memory_allocate(tufa_context *context, tufa_space space, size_t bytes, void **memory);

/* Returns memory to its pool. NULL is ignored. */
void tufa_memory_free(tufa_context *context, void *memory);

/* Copies bytes within or between the host's and the context's memory. The ranges must not overlap. */
tufa_status tufa_memory_copy(tufa_context *context, void *to, const void *from, size_t bytes);

/* Gives the pools' unused memory back to the system. */
void tufa_memory_trim(tufa_context *context);

TUFA_END_DECLS

#endif
