/* Visits a block along its links. A table holds the slots of the block and its skin. From that, a batch of
 * cells is gathered, run and put back: by groups amid full blocks, and elsewhere by a list of places. */
#include "core/element.h"
#include "cpu/batch.h"

enum {
    ROW_PLACES = TF_BATCH_ROW_BYTES / sizeof(int32_t),
    GROUPS = TUFA_BLOCK_CELLS / TF_GROUP_CELLS,
    TABLE_SIZE = 1000, /* the most cells in a block with its skin */
    BATCH_PLANES = TF_BATCH_CELLS / TF_WORD_CELLS,
    SLOTS_AHEAD = 512, /* how far prefetching leads */
};

typedef int32_t slot_vector __attribute__((vector_size(TF_VECTOR_BYTES), aligned(4), may_alias));

typedef struct {
    int32_t slots[TABLE_SIZE]; /* negative for a cell that is not stepped */
    uint8_t masks[GROUPS];     /* of the block's stepped cells */
    int distances[TUFA_MAX_DIRECTIONS];
} skin_table;

TUFA_INLINE int distance(int dims, int dx, int dy, int dz)
{
    return dx + (tufa_block_edge(dims, 0) + 2) * (dy + (tufa_block_edge(dims, 1) + 2) * dz);
}

/* Where a cell of the block or its skin lies in the table. */
TUFA_INLINE int place_of(int dims, int x, int y, int z)
{
    return distance(dims, x + 1, y + 1, z + (dims > 2));
}

TUFA_INLINE int place_of_group(int dims, unsigned group)
{
    const tufa_point first = tf_cell_of(dims, (tufa_point){{0, 0, 0}}, (int)(group * TF_GROUP_CELLS));
    return place_of(dims, first.at[0], first.at[1], first.at[2]);
}

TUFA_INLINE int32_t slot_in(const tufa_word *const *around, tufa_location at)
{
    const tufa_word word = around[at.neighbor][at.offset >> 6];
    return (int32_t)tufa_word_slot(word, at.offset & 63) | ((int32_t)(word.mask >> (at.offset & 63) & 1) - 1);
}

TUFA_INLINE void fill_row(const tf_shuffles *shuffles, const tufa_word *const *around, skin_table *table,
                          int y, int z, int dims)
{
    const int edge = tufa_block_edge(dims, 0);
    table->slots[place_of(dims, -1, y, z)] = slot_in(around, tufa_block_locate(dims, -1, y, z));
    table->slots[place_of(dims, edge, y, z)] = slot_in(around, tufa_block_locate(dims, edge, y, z));
    for (int x = 0; x < edge; x += TF_GROUP_CELLS) {
        const tufa_location at = tufa_block_locate(dims, x, y, z);
        const tufa_word word = around[at.neighbor][at.offset >> 6];
        const uint8_t mask = (uint8_t)(word.mask >> (at.offset & 63));
        const slot_vector ranks = (slot_vector)shuffles->spread[mask];
        *(slot_vector *)&table->slots[place_of(dims, x, y, z)] =
            (ranks + (int32_t)tufa_word_slot(word, at.offset & 63)) | ranks >> 31;
        if (!at.outside)
            table->masks[at.offset / TF_GROUP_CELLS] = mask;
    }
}

TUFA_INLINE void remove_idle_cells(const uint64_t *stepped, skin_table *table, int dims)
{
    const int last = place_of(dims, tufa_block_edge(dims, 0), tufa_block_edge(dims, 1), dims > 2 ? 8 : 0);
    for (int place = 0; place <= last; place++)
        if (table->slots[place] >= 0 && !tf_is_stepped(stepped, table->slots[place]))
            table->slots[place] = -1;
    for (unsigned group = 0; group < GROUPS; group++)
        for (int x = 0; x < TF_GROUP_CELLS; x++)
            table->masks[group] &= (uint8_t)~((table->slots[place_of_group(dims, group) + x] < 0) << x);
}

TUFA_INLINE void fill_table(const tf_workplace *work, int32_t block, skin_table *table, int dims)
{
    static const tufa_word no_cells[TUFA_BLOCK_WORDS];
    const tufa_topology *topology = &work->pass->topology;
    const tufa_word *around[27];
    for (int k = 0; k < tufa_neighbor_count(dims); k++) {
        const int64_t holder = tufa_block_neighbor(topology, block, k);
        around[k] = holder == TUFA_ABSENT ? no_cells : topology->words + holder * TUFA_BLOCK_WORDS;
    }
    const tf_shuffles *shuffles = work->shuffles;
    for (int z = dims > 2 ? -1 : 0; z <= (dims > 2 ? 8 : 0); z++)
#pragma GCC unroll 10
        for (int y = -1; y <= tufa_block_edge(dims, 1); y++)
            fill_row(shuffles, around, table, y, z, dims);
    if (work->pass->surroundings[block] == TF_AMID_IDLE)
        remove_idle_cells(work->pass->stepped, table, dims);
    for (int a = 0; a < work->problem->velocities->count; a++) {
        const int *c = work->problem->velocities->directions[a].velocity;
        table->distances[a] = distance(dims, c[0], c[1], c[2]);
    }
}

/* The processor cannot follow so many streams. Gathering asks for half of the lines of a later batch, and
 * putting back for the rest, so that memory is busy all the while. */
TUFA_INLINE void prefetch(const char *array, int64_t first, int count, bool back, int size)
{
    const uintptr_t start = (uintptr_t)array + (uintptr_t)((first + SLOTS_AHEAD) * size);
    for (int byte = back ? 64 : 0; byte < count * size; byte += 128)
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the array
        __builtin_prefetch((const void *)(start + (uintptr_t)byte), 1, 2);
}

/* Asks for the lines that a batch of a full 3D block needs from the blocks beside it. A line holds two rows.
 */
TUFA_INLINE void prefetch_skin(const char *array, const int32_t *slots, const int *velocity, int size)
{
    const int last = TF_GROUP_CELLS - 1, x = velocity[0] > 0 ? last : 0, y = velocity[1] > 0 ? last : 0;
    for (int z = 0; z < BATCH_PLANES; z++) {
        for (int row = 0; velocity[0] && row <= last; row += 2)
            __builtin_prefetch(array + (ptrdiff_t)slots[distance(3, x, row, z)] * size, 1, 2);
        if (velocity[1])
            __builtin_prefetch(array + (ptrdiff_t)slots[distance(3, 1, y, z)] * size, 1, 2);
    }
}

TUFA_INLINE void move_run(char *row, char *array, int count, bool back, int size)
{
    char *to = back ? array : row;
    const char *from = back ? row : array;
    if (count * size == TF_VECTOR_BYTES) /* which memcpy would split */
        *(tf_vector *)to = *(const tf_vector *)from;
    else
        memcpy(to, from, (size_t)count * (size_t)size);
}

/* A group that is shifted along x has one cell in the next group, which may be another block's.
 * Gathering reads the whole vector, and then puts that cell right. */
TUFA_INLINE void move_group(char *row, char *array, const int32_t *slots, int cx, bool back, int size)
{
    const ptrdiff_t last = TF_GROUP_CELLS - 1, bytes = size;
    if (cx < 0) {
        if (back)
            move_run(row + bytes, array + slots[1] * bytes, last, back, size);
        else
            move_run(row, array + (slots[1] - 1) * bytes, TF_GROUP_CELLS, back, size);
        move_run(row, array + slots[0] * bytes, 1, back, size);
    } else if (cx > 0) {
        move_run(row, array + slots[0] * bytes, back ? last : TF_GROUP_CELLS, back, size);
        move_run(row + last * bytes, array + slots[last] * bytes, 1, back, size);
    } else {
        move_run(row, array + slots[0] * bytes, TF_GROUP_CELLS, back, size);
    }
}

TUFA_INLINE void move_groups(char *row, char *array, const int32_t *slots, int cx, bool back, int dims,
                             int size)
{
#pragma GCC unroll 16
    for (unsigned group = 0; group < TF_BATCH_CELLS / TF_GROUP_CELLS; group++)
        move_group(row + (ptrdiff_t)group * TF_GROUP_CELLS * size, array,
                   slots + place_of_group(dims, group) - place_of_group(dims, 0), cx, back, size);
}

TUFA_INLINE void move_full(const tf_workplace *work, const skin_table *table, int place, bool back, int dims,
                           int size)
{
    for (int a = 0; a < work->problem->velocities->count; a++) {
        const int *c = work->problem->velocities->directions[a].velocity, cx = c[0];
        const int32_t *slots = table->slots + place + table->distances[a];
        char *row = tf_stored_row(work, a), *array = work->arrays[a];
        prefetch(array, table->slots[place], TF_BATCH_CELLS, back, size);
        if (!back && dims == 3 && place + distance(3, 0, 0, BATCH_PLANES) <= place_of(3, 0, 0, 7))
            prefetch_skin(array, slots + distance(3, 0, 0, BATCH_PLANES), c, size);
        if (cx < 0)
            move_groups(row, array, slots, -1, back, dims, size);
        else if (cx > 0)
            move_groups(row, array, slots, 1, back, dims, size);
        else
            move_groups(row, array, slots, 0, back, dims, size);
    }
}

TUFA_INLINE void visit_full(tf_workplace *work, const skin_table *table, int dims, int size)
{
    for (unsigned group = 0; group < GROUPS; group += TF_BATCH_CELLS / TF_GROUP_CELLS) {
        const int place = place_of_group(dims, group);
        for (int c = 0; c < work->problem->callback->spec.coefficients; c++)
            tf_batch_take_coefficient(work, c, table->slots[place], TF_BATCH_CELLS, false);
        move_full(work, table, place, false, dims, size);
        tf_batch_run_rows(work, TF_BATCH_CELLS);
        move_full(work, table, place, true, dims, size);
    }
}

/* Lists the places of a group's cells in each direction's row, from `places` on. */
TUFA_INLINE void list_group(const skin_table *table, int place, const tf_vector *pack, int32_t *places,
                            int directions, int32_t stride)
{
    const int32_t *slots = table->slots + place;
    const slot_vector own = *(const slot_vector *)slots, bounces[2] = {own + stride, own - stride};
    tf_vector_shuffle((tf_vector *)places, (const tf_vector *)&own, pack);
    for (int pair = 1; pair < directions; pair += 2) {
        const int step = table->distances[pair];
        for (int side = 0; side < 2; side++) {
            const slot_vector next = *(const slot_vector *)(slots + (side ? -step : step)),
                              missing = next >> 31;
            const slot_vector chosen = next ^ (~bounces[side] & missing);
            places += ROW_PLACES;
            tf_vector_shuffle((tf_vector *)places, (const tf_vector *)&chosen, pack);
        }
    }
}

/* Moves a group's worth of values. All loads come first, so that none waits for a store's address. */
TUFA_INLINE void move_places(char *row, char *array, const int32_t *places, bool back, int size)
{
#define MOVE_AS(T)                                                                                    \
    typedef T values __attribute__((vector_size(TF_GROUP_CELLS * sizeof(T)), aligned(2), may_alias)); \
    const ptrdiff_t at[] = {places[0], places[1], places[2], places[3],                               \
                            places[4], places[5], places[6], places[7]};                              \
    auto from = (T *)array;                                                                           \
    if (back) {                                                                                       \
        const values held = *(const values *)row;                                                     \
        _Pragma("GCC unroll 8") for (int i = 0; i < TF_GROUP_CELLS; i++) from[at[i]] = held[i];       \
    } else {                                                                                          \
        *(values *)row = (values){from[at[0]], from[at[1]], from[at[2]], from[at[3]],                 \
                                  from[at[4]], from[at[5]], from[at[6]], from[at[7]]};                \
    }
    if (size == 4) {
        MOVE_AS(float)
    } else if (size == 8) {
        MOVE_AS(double)
    } else {
        MOVE_AS(uint16_t)
    }
#undef MOVE_AS
}

/* Fills the last group of each row of places with its first. Those cells then get the same values. */
TUFA_INLINE void pad_places(int32_t *places, int directions, int count)
{
    for (int a = 0; a < directions; a++, places += ROW_PLACES)
        *(slot_vector *)(places + count) = (slot_vector){} + places[0];
}

TUFA_INLINE void move_listed(const tf_workplace *work, int count, bool back, int size)
{
    for (int a = 0; a < work->problem->velocities->count; a++) {
        const int32_t *places = tf_place_row(work, a);
        char *row = tf_stored_row(work, a), *array = work->arrays[a];
        prefetch(array, *tf_place_row(work, 0), count, back, size);
        for (ptrdiff_t i = 0; i < count; i += TF_GROUP_CELLS)
            move_places(row + i * size, array, places + i, back, size);
    }
}

static void take_coefficients(tf_workplace *work, int count)
{
    const int32_t *slots = tf_place_row(work, 0);
    const bool consecutive = slots[count - 1] - slots[0] == count - 1;
    for (int c = 0; consecutive && c < work->problem->callback->spec.coefficients; c++)
        tf_batch_take_coefficient(work, c, slots[0], count, false);
    for (int i = 0; !consecutive && work->problem->callback->spec.coefficients && i < count; i++)
        tf_batch_take_cell(work, i, slots[i]);
}

TUFA_INLINE void visit_ragged(tf_workplace *work, const skin_table *table, int dims, int size)
{
    const int directions = work->problem->velocities->count;
    const int32_t stride = (int32_t)work->pass->topology.slot_count;
    const tf_vector *packs = work->shuffles->pack;
    int32_t *places = tf_place_row(work, 0);
    for (unsigned group = 0; group < GROUPS;) {
        int count = 0;
        for (; group < GROUPS && count + tufa_popcount(table->masks[group]) <= TF_BATCH_CELLS; group++) {
            const uint8_t mask = table->masks[group];
            if (mask)
                list_group(table, place_of_group(dims, group), &packs[mask], places + count, directions,
                           stride);
            count += tufa_popcount(mask);
        }
        if (!count)
            return;
        take_coefficients(work, count);
        pad_places(places, directions, count);
        move_listed(work, count, false, size);
        tf_batch_run_rows(work, count);
        move_listed(work, count, true, size);
    }
}

TUFA_INLINE void visit_sized(tf_workplace *work, const skin_table *table, bool full, int dims, int size)
{
    if (full)
        visit_full(work, table, dims, size);
    else
        visit_ragged(work, table, dims, size);
}

TUFA_INLINE void visit_in(tf_workplace *work, int32_t block, int dims)
{
    skin_table table;
    fill_table(work, block, &table, dims);
    const bool full = work->pass->surroundings[block] == TF_AMID_FULL;
    switch (tufa_type_size(work->problem->type)) {
    case 2: visit_sized(work, &table, full, dims, 2); break;
    case 4: visit_sized(work, &table, full, dims, 4); break;
    default: visit_sized(work, &table, full, dims, 8); break;
    }
}

static TF_CLONED void visit(tf_workplace *work, int32_t block)
{
    if (work->pass->topology.dims == 3)
        visit_in(work, block, 3);
    else
        visit_in(work, block, 2);
}

void tf_visit_links(tf_workplace *work, int64_t block)
{
    /* A place, which may lie in the next array, must fit 32 bits. */
    if (work->pass->topology.dims > 1 && work->pass->topology.slot_count <= INT32_MAX / 2)
        visit(work, (int32_t)block);
    else
        tf_visit_links_singly(work, block);
}
