/* Fields as flat arrays. Updates run over every slot, since nothing relies on what gaps and image cells hold;
 * sums leave those out by a mask. */
#include <math.h>

#include <tufa/kernel/engine.h>

#include "core/element.h"
#include "solve/algebra.h"

typedef struct {
    const tufa_word *words;
    const tf_image *images;
    uint8_t *skipped;
} skip_args;

/* A block's slots start at a multiple of 8, so it has its bytes of the mask to itself. */
TF_ELEMENT(unskip_block, skip_args)
{
    const tufa_word *words = args->words + i * TUFA_BLOCK_WORDS, last = words[TUFA_BLOCK_WORDS - 1];
    const int64_t first = words->first_slot, end = last.first_slot + tufa_popcount(last.mask);
    uint8_t *skipped = args->skipped;
    for (int64_t byte = first / 8; byte < end / 8; byte++)
        skipped[byte] = 0;
    if (end % 8)
        skipped[end / 8] = (uint8_t)(0xff << end % 8);
}

/* Atomics work on words, whose low byte comes first. */
TF_ELEMENT(skip_image, skip_args)
{
    const int64_t slot = args->images[i].image;
    tf_atomic_or((uint64_t *)args->skipped + slot / 64, (uint64_t)1 << slot % 64);
}

TF_INLINE double entry_at(const void *values, bool wide, int64_t i)
{
    return wide ? ((const double *)values)[i] : ((const float *)values)[i];
}

typedef struct {
    double a, b;
    const void *x;
    void *y;
    bool wide;
} axpby_args;

TF_ELEMENT(axpby_entry, axpby_args)
{
    double value = args->a * entry_at(args->x, args->wide, i);
    if (args->b != 0)
        value += args->b * entry_at(args->y, args->wide, i);
    if (args->wide)
        ((double *)args->y)[i] = value;
    else
        ((float *)args->y)[i] = (float)value;
}

typedef enum {
    SUM_OF_PRODUCTS,
    SUM_OF_SQUARES, /* of the entries times `scale` */
    SUM_OF_MAGNITUDES,
    LARGEST_MAGNITUDE,
} measure_kind;

TUFA_INLINE tufa_reduction reduction_of(measure_kind kind)
{
    return kind == LARGEST_MAGNITUDE ? TUFA_MAX : TUFA_SUM;
}

typedef struct {
    measure_kind kind;
    double scale;
    const void *x, *y;
    bool wide;
    int components;
    int64_t slots;
    tf_summer summer;
} measure_args;

TF_INLINE double term_at(const measure_args *args, measure_kind kind, bool wide, int64_t entry)
{
    const double x = entry_at(args->x, wide, entry);
    switch (kind) {
    case SUM_OF_PRODUCTS: return x * entry_at(args->y, wide, entry);
    case SUM_OF_SQUARES: return args->scale * x * (args->scale * x);
    default: return fabs(x);
    }
}

TF_INLINE double measure_typed(const measure_args *args, measure_kind kind, bool wide, int64_t chunk)
{
    double total = 0;
    for (int f = 0; f < args->components; f++) {
        TF_FOR_CHUNK (slot, chunk, args->slots) {
            /* Loading before the test lets a GPU thread keep several loads in flight. */
            const double loaded = term_at(args, kind, wide, f * args->slots + slot);
            const double term = tf_summer_skips(&args->summer, slot) ? 0 : loaded;
            total = tufa_reduction_combine_(reduction_of(kind), total, term);
        }
    }
    return total;
}

TF_INLINE double measure_as(const measure_args *args, measure_kind kind, int64_t chunk)
{
    return args->wide ? measure_typed(args, kind, true, chunk) : measure_typed(args, kind, false, chunk);
}

/* Passing constants gives each kind and type a loop of its own. */
TF_ELEMENT(measure_chunk, measure_args)
{
    double *partial = &args->summer.partials[i];
    switch (args->kind) {
    case SUM_OF_PRODUCTS: *partial = measure_as(args, SUM_OF_PRODUCTS, i); break;
    case SUM_OF_SQUARES: *partial = measure_as(args, SUM_OF_SQUARES, i); break;
    case SUM_OF_MAGNITUDES: *partial = measure_as(args, SUM_OF_MAGNITUDES, i); break;
    default: *partial = measure_as(args, LARGEST_MAGNITUDE, i); break;
    }
}
