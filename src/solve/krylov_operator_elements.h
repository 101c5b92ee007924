/* Preparing the vectors that the operator is applied to. */
#include "core/element.h"
#include "grid/grid.h"
#include "grid/pass.h"

typedef struct {
    tf_boundaries boundaries;
    tufa_field vector;
    int64_t slots;
    uint64_t seed;
} vector_args;

TF_INLINE void store_entry(const tufa_field *vector, int64_t entry, double value)
{
    tufa_value_store((char *)vector->data + entry * tufa_type_size(vector->type), vector->type, value);
}

TF_ELEMENT(clear_region_slot, vector_args)
{
    if (tf_region_code(&args->boundaries, i))
        for (int f = 0; f < args->vector.components; f++)
            store_entry(&args->vector, f * args->slots + i, 0);
}

/* SplitMix64's mixing function, of the entry's number. */
TF_ELEMENT(randomize_entry, vector_args)
{
    uint64_t bits = ((args->seed << 40) + (uint64_t)i + 1) * 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebULL;
    store_entry(&args->vector, i, (int32_t)(bits >> 32) / 2147483648.0);
}
