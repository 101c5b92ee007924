#include "core/pool.h"

#include <stdlib.h>
#include <string.h>

#include "core/context.h"

enum {
    ALIGNMENT = 256,
    SMALLEST_SLAB = 2 << 20,
    MOST_RESERVED_PEAKS = 3, /* beyond which slabs that no longer suit are given back */
};

typedef struct tf_segment {
    struct tf_segment *next;
    char *start;
    size_t bytes;
    bool used, starts_slab;
    tufa_owner owner;
} tf_segment;

static bool continues_free(const tf_segment *segment)
{
    return segment && !segment->used && !segment->starts_slab;
}

static bool is_empty_slab(const tf_segment *segment)
{
    return !segment->used && segment->starts_slab && (!segment->next || segment->next->starts_slab);
}

/* Those of at least `least` bytes. Returns whether there were any. */
static bool release_empty_slabs(tufa_context *context, tf_pool *pool, size_t least)
{
    const size_t before = pool->report.reserved;
    for (tf_segment **link = &pool->segments; *link;) {
        tf_segment *segment = *link;
        if (!is_empty_slab(segment) || segment->bytes < least) {
            link = &segment->next;
            continue;
        }
        pool->allocator->release(context, segment->start);
        pool->report.reserved -= segment->bytes;
        *link = segment->next;
        free(segment);
    }
    return pool->report.reserved < before;
}

/* What a new slab may take. */
static size_t room(tufa_context *context, const tf_pool *pool)
{
    const size_t in_system = pool->allocator->available(context);
    return TF_MIN(in_system, pool->limit - pool->report.reserved);
}

static tf_segment *best_fit(const tf_pool *pool, size_t bytes)
{
    tf_segment *best = nullptr;
    for (tf_segment *segment = pool->segments; segment; segment = segment->next)
        if (!segment->used && segment->bytes >= bytes && (!best || segment->bytes < best->bytes))
            best = segment;
    return best;
}

static tf_segment *add_slab(tufa_context *context, tf_pool *pool, size_t needed)
{
    /* An empty slab that is only a little too small means an array that grows. That gets room to go on. */
    const bool grows = needed > SMALLEST_SLAB && release_empty_slabs(context, pool, needed - needed / 8);
    const size_t wanted = TF_MAX(grows ? needed + needed / 4 : needed, SMALLEST_SLAB);
    size_t most = room(context, pool);
    if (most < needed ||
        pool->report.reserved / MOST_RESERVED_PEAKS > pool->report.total.peak + SMALLEST_SLAB) {
        release_empty_slabs(context, pool, 0);
        most = room(context, pool);
    }
    if (most < needed)
        return nullptr;
    const size_t bytes =
        pool->separate ? needed : TF_MAX(needed, TF_MIN(wanted, most) / ALIGNMENT * ALIGNMENT);
    tf_segment *slab = malloc(sizeof *slab);
    char *start = slab ? pool->allocator->allocate(context, bytes) : nullptr;
    if (!start) {
        free(slab);
        return nullptr;
    }
    *slab = (tf_segment){.next = pool->segments, .start = start, .bytes = bytes, .starts_slab = true};
    pool->segments = slab;
    pool->report.reserved += bytes;
    pool->report.system_allocations++;
    return slab;
}

/* If the record for the rest cannot be had, the segment simply stays larger. */
static bool split(tf_segment *segment, size_t bytes)
{
    tf_segment *rest = segment->bytes > bytes ? malloc(sizeof *rest) : nullptr;
    if (!rest)
        return false;
    *rest =
        (tf_segment){.next = segment->next, .start = segment->start + bytes, .bytes = segment->bytes - bytes};
    segment->next = rest;
    segment->bytes = bytes;
    return true;
}

static void absorb_next(tf_segment *segment)
{
    tf_segment *next = segment->next;
    segment->bytes += next->bytes;
    segment->next = next->next;
    free(next);
}

static void add_usage(tufa_usage *usage, size_t bytes)
{
    usage->in_use += bytes;
    usage->peak = TF_MAX(usage->peak, usage->in_use);
}

static tf_segment *take(tufa_context *context, tf_pool *pool, tufa_owner owner, size_t asked)
{
    const size_t bytes = pool->separate ? asked : (asked + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    tf_segment *segment = best_fit(pool, bytes);
    if (!segment)
        segment = add_slab(context, pool, bytes);
    if (!segment)
        return nullptr;
    /* Scratch comes from the far end, so that it leaves no holes among the arrays that stay. */
    const size_t spare = segment->bytes - bytes;
    if (owner == TUFA_OWNER_SCRATCH && spare > 0)
        segment = split(segment, spare) ? segment->next : segment;
    else
        split(segment, bytes);
    segment->used = true;
    segment->owner = owner;
    add_usage(&pool->report.total, segment->bytes);
    add_usage(&pool->report.by_owner[owner], segment->bytes);
    return segment;
}

static bool give_back(tufa_context *context, tf_pool *pool, const void *memory)
{
    tf_segment *before = nullptr, *segment = pool->segments;
    for (; segment && !(segment->used && segment->start == memory); segment = segment->next)
        before = segment;
    if (!segment)
        return false;
    segment->used = false;
    pool->report.total.in_use -= segment->bytes;
    pool->report.by_owner[segment->owner].in_use -= segment->bytes;
    if (continues_free(segment->next))
        absorb_next(segment);
    if (before && !before->used && continues_free(segment))
        absorb_next(before);
    if (pool->separate)
        release_empty_slabs(context, pool, 0);
    return true;
}

static tf_pool *pool_of(tufa_context *context, tufa_space space)
{
    return (unsigned)space <= TUFA_DEVICE_MEMORY && context->pools[space].allocator ? &context->pools[space]
                                                                                    : nullptr;
}

tufa_status tf_allocate_in(tufa_context *context, tufa_space space, tufa_owner owner, int64_t count,
                           size_t size, void *memory)
{
    void *start = nullptr;
    memcpy(memory, &start, sizeof start);
    tf_pool *pool = pool_of(context, space);
    if (!pool)
        return TF_FAIL(context, TUFA_UNSUPPORTED, "a CPU context has no device memory");

    const double wanted = (double)count * (double)size;
    const bool countable = count >= 0 && wanted < (double)(SIZE_MAX / 2);
    const tf_segment *segment =
        countable ? take(context, pool, owner, TF_MAX((size_t)count * size, 1)) : nullptr;
    if (!segment)
        return TF_FAIL(context, TUFA_OUT_OF_MEMORY,
                       "out of %s memory: %.0f bytes are needed (%s), and %zu are free",
                       pool->allocator->name, wanted, tufa_owner_name(owner), room(context, pool));
    start = segment->start;
    memcpy(memory, &start, sizeof start);
    return TUFA_OK;
}

tufa_status tf_allocate(tufa_context *context, tufa_owner owner, int64_t count, size_t size, void *memory)
{
    return tf_allocate_in(context, context->backend->space, owner, count, size, memory);
}

void tf_pool_reserve(tufa_context *context, size_t bytes)
{
    tf_pool *pool = &context->pools[context->backend->space];
    /* What an earlier job of this size left behind serves, even if a little of it has been taken since. */
    const size_t unused = pool->report.reserved - pool->report.total.in_use;
    if (pool->separate || bytes < SMALLEST_SLAB || unused >= bytes - bytes / 8)
        return;
    release_empty_slabs(context, pool, 0);
    (void)add_slab(context, pool, (size_t)tf_divide_up((int64_t)bytes, ALIGNMENT) * ALIGNMENT);
}

static tf_segment *segment_at(const tf_pool *pool, const void *memory)
{
    tf_segment *segment = pool->segments;
    while (segment->start != memory)
        segment = segment->next;
    return segment;
}

void tf_swap_owners(tufa_context *context, const void *first, const void *second)
{
    const tf_pool *pool = &context->pools[context->backend->space];
    tf_segment *a = segment_at(pool, first), *b = segment_at(pool, second);
    const tufa_owner owner = a->owner;
    a->owner = b->owner;
    b->owner = owner;
}

void tf_pool_destroy(tufa_context *context, tf_pool *pool)
{
    while (pool->segments) {
        tf_segment *segment = pool->segments;
        if (segment->starts_slab)
            pool->allocator->release(context, segment->start);
        pool->segments = segment->next;
        free(segment);
    }
}

tufa_status tufa_memory_allocate(tufa_context *context, tufa_space space, size_t bytes, void **memory)
{
    return tf_allocate_in(context, space, TUFA_OWNER_USER, 1, bytes, memory);
}

void tufa_memory_free(tufa_context *context, void *memory)
{
    if (memory && !give_back(context, &context->pools[TUFA_DEVICE_MEMORY], memory))
        give_back(context, &context->pools[TUFA_HOST_MEMORY], memory);
}

tufa_status tufa_memory_copy(tufa_context *context, void *to, const void *from, size_t bytes)
{
    if (!bytes)
        return TUFA_OK;
    if (!to || !from)
        return TF_FAIL(context, TUFA_INVALID, "cannot copy to or from NULL");
    return context->backend->copy(context, to, from, bytes);
}

void tufa_memory_trim(tufa_context *context)
{
    for (int space = 0; space < 2; space++)
        release_empty_slabs(context, &context->pools[space], 0);
}

tufa_memory_report tufa_memory_query(tufa_context *context, tufa_space space)
{
    const tf_pool *pool = pool_of(context, space);
    if (!pool)
        return (tufa_memory_report){.reserved = 0};
    tufa_memory_report report = pool->report;
    report.available = room(context, pool) + report.reserved - report.total.in_use;
    return report;
}

const char *tufa_owner_name(tufa_owner owner)
{
    static const char *const names[] = {"grid",    "field", "sweep",     "solver", "volume",
                                        "scratch", "user",  "particles", "tree",   "neighbors"};
    return (unsigned)owner < TUFA_OWNER_COUNT ? names[owner] : "unknown";
}
