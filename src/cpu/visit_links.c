/* Visits cells whose populations lie around them: gathers a batch, runs it, and puts it back. Amid full
 * blocks, whole rows move at once. Elsewhere a table of the block's skin gives each population's place. */
#include "core/element.h"
#include "cpu/batch.h"

/* Makes a call with the stored size as a constant last argument. */
#define WITH_SIZE(work, function, ...)               \
    switch (tufa_type_size((work)->problem->type)) { \
    case 2: function(work, __VA_ARGS__, 2); break;   \
    case 4: function(work, __VA_ARGS__, 4); break;   \
    default: function(work, __VA_ARGS__, 8); break;  \
    }

typedef struct {
    int count;
    int16_t places[TUFA_BLOCK_CELLS]; /* of the block's stepped cells in `slots` */
    int64_t slots[TF_SKIN_CELLS];
} skin_table;

static int distance_in_skin(int dims, int dx, int dy, int dz)
{
    return dx + (tufa_block_edge(dims, 0) + 2) * (dy + (tufa_block_edge(dims, 1) + 2) * dz);
}

void tf_skin_init(tf_skin *skin, const tufa_velocity_set *velocities)
{
    const int dims = velocities->dims;
    memset(skin, 0, sizeof *skin);
    for (int q = 0; q < velocities->count; q++) {
        const int *c = velocities->directions[q].velocity;
        skin->distances[q] = distance_in_skin(dims, c[0], c[1], c[2]);
    }
    const int reach[3] = {1, dims > 1, dims > 2}, corner = distance_in_skin(dims, 1, reach[1], reach[2]);
    for (int z = -reach[2]; z < tufa_block_edge(dims, 2) + reach[2]; z++) {
        for (int y = -reach[1]; y < tufa_block_edge(dims, 1) + reach[1]; y++) {
            for (int x = -1; x <= tufa_block_edge(dims, 0); x++) {
                const tufa_location at = tufa_block_locate(dims, x, y, z);
                const tufa_point within = tf_cell_of(dims, (tufa_point){{0, 0, 0}}, at.offset);
                const int own = distance_in_skin(dims, within.at[0], within.at[1], within.at[2]);
                skin->place_of[at.offset] = (int16_t)(corner + own);
                skin->shifts[at.neighbor] = distance_in_skin(dims, x, y, z) - own;
                skin->masks[at.neighbor][at.offset / 64] |= (uint64_t)1 << at.offset % 64;
            }
        }
    }
}

TUFA_INLINE void fill_table(const tf_workplace *work, int32_t block, skin_table *table)
{
    const tufa_topology *topology = &work->pass->topology;
    const tf_skin *skin = work->skin;
    const int neighbors = tufa_neighbor_count(topology->dims);
    const bool has_idle = work->pass->surroundings[block] == TF_AMID_IDLE;
    memset(table->slots, 0xff, sizeof table->slots);
    int count = 0;
    for (int k = 0; k < neighbors; k++) {
        const int64_t holder = tufa_block_neighbor(topology, block, k);
        for (int number = 0; holder != TUFA_ABSENT && number < TUFA_BLOCK_WORDS; number++) {
            if (!skin->masks[k][number])
                continue;
            const tufa_word word = topology->words[holder * TUFA_BLOCK_WORDS + number];
            for (uint64_t rest = word.mask & skin->masks[k][number]; rest; rest &= rest - 1) {
                const int bit = tf_lowest_bit(rest);
                const int place = skin->place_of[number * 64 + bit] + skin->shifts[k];
                const int64_t slot = tufa_word_slot(word, bit);
                if (has_idle && !tf_is_stepped(work->pass->stepped, slot))
                    continue;
                table->slots[place] = slot;
                if (k == neighbors / 2)
                    table->places[count++] = (int16_t)place;
            }
        }
    }
    table->count = count;
}

/* Runs the gathered rows. Row a holds what is to leave along a, after what came from there or was there. */
static void run_rows(tf_workplace *work, int count)
{
    char *in[TUFA_MAX_DIRECTIONS], *out[TUFA_MAX_DIRECTIONS];
    for (int q = 0; q < work->problem->velocities->count; q++) {
        in[q] = tf_stored_row(work, work->problem->visit == TF_VISIT_LINKS ? tufa_opposite(q) : q);
        out[q] = tf_stored_row(work, q);
    }
    tf_batch_run(work, in, out, count);
}

/* Fills the last unit of a row with copies of its first cell. */
TUFA_INLINE void pad(char *row, int count, int size)
{
    for (int i = count; i % TUFA_BATCH_UNIT_; i++)
        tf_move_value(row, i, row, 0, size);
}

static void gather_coefficients(tf_workplace *work, const int64_t *slots, int count)
{
    const tf_visit_problem *problem = work->problem;
    const tufa_type real = tf_visit_real_type(problem);
    for (int c = 0; c < problem->callback->spec.coefficients; c++) {
        const tufa_type type = problem->coefficient_types[c];
        const char *array = work->arrays[2 * problem->callback->spec.components + c];
        char *row = tf_coefficient_row(work, c);
        for (ptrdiff_t i = 0; type == real && i < count; i++)
            tf_move_value(row, i, array, slots[i], tufa_type_size(real));
        for (ptrdiff_t i = 0; type != real && i < count; i++)
            tufa_value_store(row + i * tufa_type_size(real), real,
                             tufa_value_load(array + slots[i] * tufa_type_size(type), type));
        pad(row, count, tufa_type_size(real));
        work->batch.coefficients[c] = row;
    }
}

TUFA_INLINE void scatter(const tf_workplace *work, int count, int size)
{
    for (int a = 0; a < work->problem->velocities->count; a++) {
        const int64_t *places = tf_place_row(work, a);
        const char *row = tf_stored_row(work, a);
        char *array = work->arrays[a];
#pragma GCC unroll 4
        for (int i = 0; i < count; i++)
            tf_move_value(array, places[i], row, i, size);
    }
}

TUFA_INLINE void visit_cells(tf_workplace *work, const skin_table *table, int first, int count, int size)
{
    int64_t own[TF_BATCH_CELLS];
    for (int i = 0; i < count; i++)
        own[i] = table->slots[table->places[first + i]];
    for (int a = 0; a < work->problem->velocities->count; a++) {
        const int64_t *along = table->slots + work->skin->distances[a];
        const int64_t to_opposite = tf_to_opposite(a, work->pass->topology.slot_count);
        int64_t *places = tf_place_row(work, a);
        char *row = tf_stored_row(work, a);
        const char *array = work->arrays[a];
#pragma GCC unroll 4
        for (int i = 0; i < count; i++) {
            const int64_t slot = along[table->places[first + i]], bounce = own[i] + to_opposite;
            const int64_t place = places[i] = slot < 0 ? bounce : slot;
            tf_move_value(row, i, array, place, size);
        }
        pad(row, count, size);
    }
    gather_coefficients(work, own, count);
    run_rows(work, count);
    scatter(work, count, size);
}

static TF_CLONED void visit_ragged(tf_workplace *work, int32_t block)
{
    skin_table table;
    fill_table(work, block, &table);
    for (int first = 0; first < table.count; first += TF_BATCH_CELLS)
        WITH_SIZE(work, visit_cells, &table, first, TF_MIN(table.count - first, TF_BATCH_CELLS))
}

TUFA_INLINE void move_run(char *row, char *array, int count, bool back, int size)
{
    memcpy(back ? array : row, back ? row : array, (size_t)count * (size_t)size);
}

/* Moves one direction of a batch, from or back to the arrays of the 3^dims full blocks that start at
 * `firsts`. */
TUFA_INLINE void move_direction(const tf_workplace *work, const int64_t *firsts, int a, int first, bool back,
                                int dims, int size)
{
    const int *velocity = work->problem->velocities->directions[a].velocity;
    const int cx = velocity[0], cy = velocity[1], cz = velocity[2];
    const ptrdiff_t edge = tufa_block_edge(dims, 0), last = (edge - 1) * size;
    char *row = tf_stored_row(work, a), *array = work->arrays[a];
    for (int cell = first; cell < first + TF_BATCH_CELLS; cell += (int)edge, row += edge * size) {
        const tufa_location at = tufa_block_locate(dims, 0, tufa_block_coordinate(dims, cell, 1) + cy,
                                                   tufa_block_coordinate(dims, cell, 2) + cz);
        char *same = array + (firsts[at.neighbor] + at.offset) * size;
        char *next = array + (firsts[at.neighbor + cx] + at.offset) * size;
        if (cx == 0) {
            move_run(row, same, (int)edge, back, size);
        } else if (cx > 0) {
            move_run(row, same + size, (int)edge - 1, back, size);
            move_run(row + last, next, 1, back, size);
        } else {
            move_run(row, next + last, 1, back, size);
            move_run(row + size, same, (int)edge - 1, back, size);
        }
    }
}

TUFA_INLINE void visit_rows(tf_workplace *work, const int64_t *firsts, int dims, int size)
{
    const int directions = work->problem->velocities->count;
    for (int first = 0; first < TUFA_BLOCK_CELLS; first += TF_BATCH_CELLS) {
        for (int a = 0; a < directions; a++)
            move_direction(work, firsts, a, first, false, dims, size);
        for (int c = 0; c < work->problem->callback->spec.coefficients; c++)
            tf_batch_take_coefficient(work, c, firsts[tufa_neighbor_count(dims) / 2] + first, TF_BATCH_CELLS,
                                      false);
        run_rows(work, TF_BATCH_CELLS);
        for (int a = 0; a < directions; a++)
            move_direction(work, firsts, a, first, true, dims, size);
    }
}

static TF_CLONED void visit_full(tf_workplace *work, int32_t block)
{
    const tufa_topology *topology = &work->pass->topology;
    int64_t firsts[27];
    for (int k = 0; k < tufa_neighbor_count(topology->dims); k++)
        firsts[k] =
            topology->words[(int64_t)tufa_block_neighbor(topology, block, k) * TUFA_BLOCK_WORDS].first_slot;
    if (topology->dims == 3)
        WITH_SIZE(work, visit_rows, firsts, 3)
    else
        WITH_SIZE(work, visit_rows, firsts, 2)
}

void tf_visit_links(tf_workplace *work, int64_t block)
{
    /* In 1D a row is longer than a batch. */
    if (work->pass->surroundings[block] == TF_AMID_FULL && work->pass->topology.dims > 1)
        visit_full(work, (int32_t)block);
    else
        visit_ragged(work, (int32_t)block);
}

TUFA_INLINE void visit_listed(tf_workplace *work, int64_t first, int count, int size)
{
    const tf_visit_problem *problem = work->problem;
    for (int a = 0; a < problem->velocities->count; a++) {
        int64_t *places = tf_place_row(work, a);
        for (int i = 0; i < count; i++) {
            places[i] = tf_listed_place(work->pass, a, first + i);
            tf_move_value(tf_stored_row(work, a), i, work->arrays[a], places[i], size);
        }
        pad(tf_stored_row(work, a), count, size);
    }
    for (int c = 0; c < problem->callback->spec.coefficients; c++) {
        tf_batch_take_coefficient(work, c, first, count, count < TF_BATCH_CELLS);
        pad(tf_coefficient_row(work, c), count, tufa_type_size(tf_visit_real_type(problem)));
    }
    run_rows(work, count);
    scatter(work, count, size);
}

void tf_visit_list(tf_workplace *work, int64_t batch)
{
    const int64_t first = batch * TF_BATCH_CELLS;
    WITH_SIZE(work, visit_listed, first, (int)TF_MIN(work->pass->listed - first, TF_BATCH_CELLS))
}
