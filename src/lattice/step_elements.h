/* The parts of a lattice's step that need no callback. */
#include "lattice/route.h"

typedef struct {
    void *populations;
    int size;
    const tf_swap *swaps;
} swap_args;

TF_INLINE void swap_elements(void *array, int size, int64_t a, int64_t b)
{
#define SWAP_AS(T)                     \
    const T held = ((T *)array)[a];    \
    ((T *)array)[a] = ((T *)array)[b]; \
    ((T *)array)[b] = held;
    if (size == 4) {
        SWAP_AS(uint32_t)
    } else if (size == 8) {
        SWAP_AS(uint64_t)
    } else {
        SWAP_AS(uint16_t)
    }
#undef SWAP_AS
}

TF_ELEMENT(swap_populations, swap_args)
{
    swap_elements(args->populations, args->size, args->swaps[i].first, args->swaps[i].second);
}

typedef struct {
    tf_visit_pass pass;
    tufa_velocity_set velocities;
    char *populations;
    tufa_type type;
    tf_links links;

    bool returned;
    int boundary;
    double *sums; /* each listed cell's mass, then its momentum along each axis */
} step_args;

/* After a visit by slots, each population lies where the one that comes the other way belongs. */
TF_ELEMENT(settle_cell, step_args)
{
    const tufa_topology *topology = &args->pass.topology;
    const int32_t block = (int32_t)(i / TUFA_BLOCK_CELLS);
    const int offset = (int)(i % TUFA_BLOCK_CELLS);
    const int64_t slot = tufa_block_slot(topology, block, offset), stride = topology->slot_count;
    if (slot == TUFA_ABSENT || !tf_is_stepped(args->pass.stepped, slot))
        return;
    for (int q = 1; q < args->velocities.count; q += 2) {
        const int64_t next = tf_link_slot(topology, args->pass.stepped, block, offset,
                                          args->velocities.directions[q].velocity);
        if (next != TUFA_ABSENT)
            swap_elements(args->populations, tufa_type_size(args->type), (q + 1) * stride + slot,
                          q * stride + next);
    }
}

/* The value with this number among the links' coefficients, or among what passed them. */
TF_INLINE char *link_entry(const step_args *args, char *entries, int row, int64_t cell)
{
    return entries + (row * args->links.listed + cell) * tufa_type_size(tf_real_type_of(args->type));
}

TF_ELEMENT(record_links, step_args)
{
    const int count = args->velocities.count;
    for (int q = 1; q < count; q++) {
        const int64_t element = q * args->pass.topology.slot_count + tf_listed_place(&args->pass, q, i);
        tufa_value_store(
            link_entry(args, args->links.passed, args->returned ? count + q : q, i),
            tf_real_type_of(args->type),
            tufa_value_load(args->populations + element * tufa_type_size(args->type), args->type));
    }
}

TF_ELEMENT(sum_exchange, step_args)
{
    const tufa_type type = tf_real_type_of(args->type);
    const int count = args->velocities.count;
    double sums[4] = {0, 0, 0, 0};
    for (int q = 1; q < count; q++) {
        const int end = (int)tufa_value_load(link_entry(args, args->links.coefficients, q, i), type);
        if (tufa_link_unpack_(end).boundary != args->boundary)
            continue;
        const double left = tufa_value_load(link_entry(args, args->links.passed, q, i), type);
        const double returned = tufa_value_load(link_entry(args, args->links.passed, count + q, i), type);
        sums[0] += left - returned;
        for (int axis = 0; axis < 3; axis++)
            sums[1 + axis] += args->velocities.directions[q].velocity[axis] * (left + returned);
    }
    for (int k = 0; k < 4; k++)
        args->sums[k * args->links.listed + i] = sums[k];
}
