/* Visits consecutive slots where they lie. Vectors cover gaps and idle cells too. Those borrow a stepped
 * cell's values meanwhile, so that the callback may divide by them or index a table with them. */
#include "core/element.h"
#include "cpu/batch.h"

typedef struct {
    int count, lender;
    uint8_t cells[TF_BATCH_CELLS];
} borrowers;

static void find_borrowers(const uint64_t *stepped, borrowers *found)
{
    found->count = found->lender = 0;
    for (int first = 0; first < TF_BATCH_CELLS; first += 64, stepped++) {
        if (*stepped)
            found->lender = first + tf_lowest_bit(*stepped);
        for (uint64_t rest = ~*stepped; rest; rest &= rest - 1)
            found->cells[found->count++] = (uint8_t)(first + tf_lowest_bit(rest));
    }
}

static void borrow(const borrowers *all, char *values, int size)
{
    for (int i = 0; i < all->count; i++)
        tf_move_value(values, all->cells[i], values, all->lender, size);
}

void tf_visit_slots(tf_workplace *work, int64_t batch)
{
    const tf_visit_problem *problem = work->problem;
    const tufa_pointwise_spec spec = problem->callback->spec;
    const int size = tufa_type_size(problem->type);
    const int64_t first = batch * TF_BATCH_CELLS;
    borrowers idle;
    find_borrowers(work->pass->stepped + first / 64, &idle);
    if (idle.count == TF_BATCH_CELLS)
        return;

    char *in[TUFA_MAX_COMPONENTS] = {nullptr}, *out[TUFA_MAX_COMPONENTS] = {nullptr};
    for (int f = 0; f < spec.components; f++) {
        in[f] = (char *)work->arrays[f] + first * size;
        out[f] = (char *)work->arrays[spec.components + f] + first * size;
        for (int i = 0; i < idle.count; i++)
            tf_move_value(tf_stored_row(work, f), i, in[f], idle.cells[i], size);
        borrow(&idle, in[f], size);
    }
    for (int c = 0; c < spec.coefficients; c++) {
        tf_batch_take_coefficient(work, c, first, TF_BATCH_CELLS, idle.count > 0);
        borrow(&idle, tf_coefficient_row(work, c), tufa_type_size(tf_visit_real_type(problem)));
    }
    tf_batch_run(work, in, out, TF_BATCH_CELLS);
    for (int f = 0; f < spec.components; f++)
        for (int i = 0; i < idle.count; i++)
            tf_move_value(in[f], idle.cells[i], tf_stored_row(work, f), i, size);
}
