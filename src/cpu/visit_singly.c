/* Visits cells whose populations are found one at a time: listed cells, and those of grids that the table in
 * visit_links.c cannot serve. */
#include "cpu/batch.h"

TUFA_INLINE void move(const tf_workplace *work, int a, int i, int64_t place, bool back, int size)
{
    if (back)
        tf_move_value(work->arrays[a], place, tf_stored_row(work, a), i, size);
    else
        tf_move_value(tf_stored_row(work, a), i, work->arrays[a], place, size);
}

TUFA_INLINE void move_listed(const tf_workplace *work, int64_t first, int count, bool back)
{
    /* A copy cannot alias the values. */
    const tf_visit_pass pass = *work->pass;
    const int size = tufa_type_size(work->problem->type);
    for (int a = 0; a < work->problem->velocities->count; a++)
        for (int i = 0; i < count; i++)
            move(work, a, i, tf_listed_place(&pass, a, first + i), back, size);
}

void tf_visit_list(tf_workplace *work, int64_t batch)
{
    const int64_t first = batch * TF_BATCH_CELLS;
    const int count = (int)TF_MIN(work->pass->listed - first, TF_BATCH_CELLS);
    for (int c = 0; c < work->problem->callback->spec.coefficients; c++)
        tf_batch_take_coefficient(work, c, first, count, false);
    move_listed(work, first, count, false);
    tf_batch_run_rows(work, count);
    move_listed(work, first, count, true);
}

/* Moves the stepped cells among a batch of a block's, and returns their number. */
static int move_linked(tf_workplace *work, int32_t block, int first, bool back)
{
    const tf_visit_pass *pass = work->pass;
    const tufa_velocity_set *set = work->problem->velocities;
    int count = 0;
    for (int offset = first; offset < first + TF_BATCH_CELLS; offset++) {
        const int64_t own =
            tf_link_slot(&pass->topology, pass->stepped, block, offset, set->directions[0].velocity);
        if (own == TUFA_ABSENT)
            continue;
        for (int a = 0; a < set->count; a++) {
            const int64_t next =
                tf_link_slot(&pass->topology, pass->stepped, block, offset, set->directions[a].velocity);
            move(work, a, count,
                 next != TUFA_ABSENT ? next : own + tf_to_opposite(a, pass->topology.slot_count), back,
                 tufa_type_size(work->problem->type));
        }
        if (!back)
            tf_batch_take_cell(work, count, own);
        count++;
    }
    return count;
}

void tf_visit_links_singly(tf_workplace *work, int64_t block)
{
    for (int first = 0; first < TUFA_BLOCK_CELLS; first += TF_BATCH_CELLS) {
        tf_batch_run_rows(work, move_linked(work, (int32_t)block, first, false));
        move_linked(work, (int32_t)block, first, true);
    }
}
