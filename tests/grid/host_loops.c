#include "grid/loops.h"

static bool answer_all(const tufa_topology *topology, question *questions, int count)
{
    for (int i = 0; i < count; i++)
        answer(topology, &questions[i]);
    return true;
}

void gather_block(tufa_sparse_accessor *field, int32_t block, void *unused)
{
    (void)unused;
    for (int offset = 0; offset < TUFA_BLOCK_CELLS; offset++)
        if (tufa_sparse_set_in_block(field, block, offset))
            gather(field);
}

static bool gather_all(tufa_sparse_accessor field)
{
    for (int32_t block = 0; block < field.topology.block_count; block++)
        gather_block(&field, block, nullptr);
    return true;
}

static bool exchange_all(const tufa_dense *array, tufa_sparse_accessor field)
{
    tufa_dense_accessor dense = tufa_dense_access(array);
    const tufa_box box = array->box;
    for (int32_t z = box.lo[2]; z < box.hi[2]; z++)
        for (int32_t y = box.lo[1]; y < box.hi[1]; y++)
            for (int32_t x = box.lo[0]; x < box.hi[0]; x++) {
                tufa_dense_set(&dense, x, y, z);
                exchange(&dense, &field, x, y, z);
            }
    return true;
}

const user_loops *loops_for(tufa_backend backend)
{
    static const user_loops host_loops = {answer_all, gather_all, exchange_all};
#ifdef TESTS_HAVE_CUDA
    if (backend == TUFA_BACKEND_CUDA)
        return &device_loops;
#endif
    return backend == TUFA_BACKEND_CPU ? &host_loops : nullptr;
}
