/* A radix sort that skips the digits on which all keys agree. */
#include "cpu/cpu.h"

enum {
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
};

/* Copies the keys that are neither TF_NO_KEY nor the same as the one before. */
static int64_t drop_repeats(uint64_t *to, const uint64_t *from, int64_t count)
{
    int64_t kept = 0;
    uint64_t previous = TF_NO_KEY;
    for (int64_t i = 0; i < count; i++)
        if (from[i] != previous && from[i] != TF_NO_KEY)
            to[kept++] = previous = from[i];
    return kept;
}

static void sort_by_digit(uint64_t *to, const uint64_t *from, int64_t count, int shift)
{
    int64_t starts[DIGITS + 1] = {0};
    for (int64_t i = 0; i < count; i++)
        starts[(from[i] >> shift) % DIGITS + 1]++;
    for (int digit = 0; digit < DIGITS; digit++)
        starts[digit + 1] += starts[digit];
    for (int64_t i = 0; i < count; i++)
        to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
}

tufa_status tf_cpu_sort_unique(tufa_context *context, uint64_t *keys, int64_t *count)
{
    const int64_t length = drop_repeats(keys, keys, *count);
    uint64_t varying = 0;
    for (int64_t i = 0; i < length; i++)
        varying |= keys[i] ^ keys[0];

    uint64_t *spare = NULL;
    TF_TRY(tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, length, sizeof *spare, &spare));
    uint64_t *sorted = keys;
    for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS == 0)
            continue;
        uint64_t *other = sorted == keys ? spare : keys;
        sort_by_digit(other, sorted, length, shift);
        sorted = other;
    }
    *count = drop_repeats(keys, sorted, length);
    tufa_memory_free(context, spare);
    return TUFA_OK;
}
