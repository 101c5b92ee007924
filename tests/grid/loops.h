/* Loops over grids as a user would write them. host_loops.c runs these bodies in plain C, and
 * device_loops.cu in CUDA kernels. */
#ifndef TESTS_GRID_LOOPS_H
#define TESTS_GRID_LOOPS_H

#include <tufa/tufa.h>

TUFA_BEGIN_DECLS

/* The arguments of the four NNFull operations, and their results. */
typedef struct {
    int32_t block;
    int k, offset, radius;
    tufa_point local;

    int32_t neighbor;
    tufa_location location;
    int skin_neighbor;
    bool padding;
} question;

TUFA_INLINE void answer(const tufa_topology *topology, question *asked)
{
    const int32_t *at = asked->local.at;
    const int dims = topology->dims, r = asked->radius;
    asked->neighbor = tufa_block_neighbor(topology, asked->block, asked->k);
    asked->location = tufa_block_locate(dims, at[0], at[1], at[2]);
    asked->skin_neighbor = tufa_block_skin_neighbor(dims, r, at[0] + r, at[1] + r, at[2] + r);
    asked->padding = tufa_block_is_padding(topology, asked->block, asked->offset);
}

/* The components of the int32 field that `gather` works on. */
enum {
    GIVEN,
    VISITS,
    POSITION,
    GATHERED,
    RECEIVED,
    GATHER_COMPONENTS,
    GATHER_TAPS = 54,
};

/* The 27 nearest offsets, and then the same as far out as an accessor may look. */
TUFA_INLINE tufa_point gather_tap(int tap)
{
    const int reach = tap < 27 ? 1 : TUFA_IMAGE_DEPTH;
    const tufa_point offset = {{(tap % 3 - 1) * reach, (tap / 3 % 3 - 1) * reach, (tap / 9 % 3 - 1) * reach}};
    return offset;
}

TUFA_INLINE int32_t position_code(tufa_point cell)
{
    return cell.at[0] + 1000 * cell.at[1] + 1000000 * cell.at[2];
}

TUFA_INLINE void gather(const tufa_sparse_accessor *cell)
{
    tufa_sparse_get(int32_t, cell, VISITS) += 1;
    tufa_sparse_get(int32_t, cell, POSITION) = position_code(tufa_sparse_position(cell));
    for (int tap = 0; tap < GATHER_TAPS; tap++) {
        const tufa_point d = gather_tap(tap);
        if (tufa_sparse_has_neighbor(cell, d.at[0], d.at[1], d.at[2]))
            tufa_sparse_get(int32_t, cell, GATHERED) +=
                (tap + 1) * tufa_sparse_neighbor(int32_t, cell, d.at[0], d.at[1], d.at[2], GIVEN);
    }
    if (tufa_sparse_has_neighbor(cell, 1, -1, 1))
        tufa_sparse_neighbor(int32_t, cell, 1, -1, 1, RECEIVED) = tufa_sparse_get(int32_t, cell, GIVEN);
}

/* Both sides hold two floats a cell. Component 1 of each gets a mixture of the other's component 0. */
TUFA_INLINE void exchange(const tufa_dense_accessor *dense, tufa_sparse_accessor *sparse, int32_t x,
                          int32_t y, int32_t z)
{
    if (!tufa_sparse_set(sparse, x, y, z))
        return;
    tufa_sparse_get(float, sparse, 1) =
        tufa_dense_neighbor(float, dense, -1, 0, 1, 0) + 2 * tufa_dense_neighbor(float, dense, 1, -1, 0, 0);
    tufa_dense_get(float, dense, 1) = tufa_sparse_get(float, sparse, 0) + tufa_dense_get(float, dense, 0);
}

/* Every pointer in their arguments is to the memory that they run in. They return false if CUDA fails. */
typedef struct {
    bool (*answer_all)(const tufa_topology *topology, question *questions, int count);
    bool (*gather_all)(tufa_sparse_accessor field);
    bool (*exchange_all)(const tufa_dense *array, tufa_sparse_accessor field);
} user_loops;

extern const user_loops device_loops;

const user_loops *loops_for(tufa_backend backend);

/* The body of gather_all on the host, as a tufa_block_fn. */
void gather_block(tufa_sparse_accessor *field, int32_t block, void *unused);

TUFA_END_DECLS

#endif
