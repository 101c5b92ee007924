/* A stable radix sort that skips the digits on which all keys agree. Each thread takes a share of the keys.
 */
#include <string.h>

#include "cpu/cpu.h"

enum {
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
    SMALLEST_SHARE = 16384,
};

typedef struct {
    uint64_t *keys;
    int32_t *values; /* may be NULL */
} items;

typedef struct {
    int64_t count;
    int shares;
    int64_t (*starts)[DIGITS]; /* for each share */
} sorter;

static int64_t share_start(const sorter *s, int share)
{
    return s->count * share / s->shares;
}

static void sort_by_digit(const sorter *s, items to, items from, int shift)
{
#pragma omp parallel for num_threads(s->shares)
    for (int share = 0; share < s->shares; share++) {
        int64_t *counts = memset(s->starts[share], 0, sizeof *s->starts);
        for (int64_t i = share_start(s, share), end = share_start(s, share + 1); i < end; i++)
            counts[(from.keys[i] >> shift) % DIGITS]++;
    }
    int64_t sum = 0;
    for (int digit = 0; digit < DIGITS; digit++) {
        for (int share = 0; share < s->shares; share++) {
            sum += s->starts[share][digit];
            s->starts[share][digit] = sum - s->starts[share][digit];
        }
    }
#pragma omp parallel for num_threads(s->shares)
    for (int share = 0; share < s->shares; share++) {
        int64_t *starts = s->starts[share];
        for (int64_t i = share_start(s, share), end = share_start(s, share + 1); i < end; i++) {
            const int64_t at = starts[(from.keys[i] >> shift) % DIGITS]++;
            to.keys[at] = from.keys[i];
            if (from.values)
                to.values[at] = from.values[i];
        }
    }
}

tufa_status tf_cpu_sort(tufa_context *context, uint64_t *keys, int32_t *values, int64_t count, int bits)
{
    uint64_t varying = 0;
    for (int64_t i = 0; i < count; i++)
        varying |= keys[i] ^ keys[0];

    sorter s = {count, (int)TF_MIN(context->threads, count / SMALLEST_SHARE + 1), nullptr};
    const int64_t words = (int64_t)s.shares * DIGITS + count + (values ? tf_divide_up(count, 2) : 0);
    TF_TRY(tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, words, sizeof *keys, &s.starts));
    uint64_t *spare_keys = (uint64_t *)(s.starts + s.shares);
    items sorted = {keys, values}, spare = {spare_keys, values ? (int32_t *)(spare_keys + count) : nullptr};
    for (int shift = 0; shift < bits; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS == 0)
            continue;
        const items filled = spare;
        sort_by_digit(&s, filled, sorted, shift);
        spare = sorted;
        sorted = filled;
    }
    if (sorted.keys != keys)
        (void)tf_cpu_backend.copy(context, keys, sorted.keys, (size_t)count * sizeof *keys);
    if (sorted.values != values)
        (void)tf_cpu_backend.copy(context, values, sorted.values, (size_t)count * sizeof *values);
    tufa_memory_free(context, s.starts);
    return TUFA_OK;
}

/* Keeps the keys that are neither TF_NO_KEY nor the same as the one before. */
static int64_t drop_repeats(uint64_t *keys, int64_t count)
{
    int64_t kept = 0;
    uint64_t previous = TF_NO_KEY;
    for (int64_t i = 0; i < count; i++)
        if (keys[i] != previous && keys[i] != TF_NO_KEY)
            keys[kept++] = previous = keys[i];
    return kept;
}

tufa_status tf_cpu_sort_unique(tufa_context *context, uint64_t *keys, int64_t *count)
{
    const int64_t length = drop_repeats(keys, *count);
    TF_TRY(tf_cpu_sort(context, keys, nullptr, length, 64));
    *count = drop_repeats(keys, length);
    return TUFA_OK;
}
