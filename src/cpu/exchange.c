/* Loads a tile's planes from the fields and stores them back, a word of 64 cells at a time. Each function is
 * inlined for constant dimensions and lane size. */
#include <math.h>
#include <string.h>

#include "core/element.h"
#include "cpu/tile.h"

enum {
    WORD_GROUPS = TF_WORD_CELLS / TF_GROUP_CELLS,
};

/* A word and its place in a plane. */
typedef struct {
    int dims;
    size_t lane;
    int32_t block;
    int number;        /* within the block */
    tufa_point origin; /* of the block */
    tufa_word word;
    ptrdiff_t group;      /* where its first group is, or would be */
    ptrdiff_t row_groups; /* of the tile */
    unsigned groups;      /* a bit for each that lies in the tile */
} word_site;

void tf_tile_find_blocks(tf_tile *tile, int32_t z)
{
    const tf_tile_shape *shape = tile->shape;
    const int dims = shape->problem->dims;
    int32_t *block = tf_tile_blocks(tile, z);
    for (int row = dims > 1 ? -1 : 0, end = row + shape->block_rows; row < end; row++) {
        for (int column = -1; column < shape->block_columns - 1; column++) {
            const tufa_point cell = {{tile->run.lo[0] + column * tufa_block_edge(dims, 0),
                                      tile->run.lo[1] + row * tufa_block_edge(dims, 1), z}};
            *block++ = tufa_topology_find(&tile->pass->topology, cell);
        }
    }
}

/* Where group j of a word lies in a plane, in groups. */
TUFA_INLINE ptrdiff_t group_of(const word_site *site, int j)
{
    const int offset = j * TF_GROUP_CELLS;
    return site->group + tufa_block_coordinate(site->dims, offset, 1) * site->row_groups +
           tufa_block_coordinate(site->dims, offset, 0) / TF_GROUP_CELLS;
}

TUFA_INLINE unsigned groups_within(const word_site *site, tufa_point first, const tufa_box *box)
{
    const int dims = site->dims, last = TF_WORD_CELLS - 1;
    if (first.at[0] >= box->lo[0] && first.at[0] + tufa_block_coordinate(dims, last, 0) < box->hi[0] &&
        first.at[1] >= box->lo[1] && first.at[1] + tufa_block_coordinate(dims, last, 1) < box->hi[1])
        return 0xff;
    unsigned groups = 0;
    for (int j = 0; j < WORD_GROUPS; j++) {
        const tufa_point cell = tf_cell_of(dims, first, j * TF_GROUP_CELLS);
        groups |= (unsigned)tufa_box_contains(box, cell.at[0], cell.at[1], box->lo[2]) << j;
    }
    return groups;
}

/* Calls `visit` for each word of plane z that has cells in a box. */
TUFA_INLINE void for_each_word(tf_tile *tile, int32_t z, const tufa_box *area, int dims, size_t lane,
                               void (*visit)(tf_tile *, tf_plane *, const word_site *))
{
    const tf_tile_shape *shape = tile->shape;
    const tufa_box box = *area, run = tile->run, loaded = tile->loaded;
    const int shift_x = tufa_block_shift(dims, 0), shift_y = tufa_block_shift(dims, 1);
    const int first_word = dims == 3 ? (z - run.lo[2]) & 7 : 0, end_word = dims == 3 ? first_word + 1 : TUFA_BLOCK_WORDS;
    const tufa_word *words = tile->pass->topology.words;
    tf_plane *plane = tf_tile_plane(tile, z);
    word_site site = {.dims = dims, .lane = lane, .row_groups = shape->row_groups};
    for (int row = (box.lo[1] - run.lo[1]) >> shift_y; row <= (box.hi[1] - 1 - run.lo[1]) >> shift_y; row++) {
        const int32_t *blocks = tf_tile_blocks(tile, z) + (ptrdiff_t)(row + (dims > 1)) * shape->block_columns + 1;
        for (int column = (box.lo[0] - run.lo[0]) >> shift_x; column <= (box.hi[0] - 1 - run.lo[0]) >> shift_x; column++) {
            site.block = blocks[column];
            site.origin = (tufa_point){{run.lo[0] + column * (1 << shift_x), run.lo[1] + row * (1 << shift_y), z - first_word}};
            for (site.number = first_word; site.number < end_word; site.number++) {
                const tufa_point first = tf_cell_of(dims, site.origin, site.number * TF_WORD_CELLS);
                site.groups = groups_within(&site, first, &box);
                site.group = (first.at[1] - loaded.lo[1]) * site.row_groups + ((first.at[0] - loaded.lo[0]) >> 3);
                site.word = site.block == TUFA_ABSENT ? (tufa_word){0, 0} : words[(int64_t)site.block * TUFA_BLOCK_WORDS + site.number];
                if (site.groups)
                    visit(tile, plane, &site);
            }
        }
    }
}

TUFA_INLINE void put_word(const word_site *site, char *plane, const void *lanes)
{
    const size_t bytes = TF_GROUP_CELLS * site->lane;
    for (int j = 0; j < WORD_GROUPS; j++)
        if (site->groups >> j & 1)
            memcpy(plane + group_of(site, j) * (ptrdiff_t)bytes, (const char *)lanes + j * bytes, bytes);
}

TUFA_INLINE void take_word(const word_site *site, void *lanes, const char *plane, size_t lane)
{
    const size_t bytes = TF_GROUP_CELLS * lane;
    for (int j = 0; j < WORD_GROUPS; j++)
        memcpy((char *)lanes + j * bytes, plane + group_of(site, j) * (ptrdiff_t)bytes, bytes);
}

/* A word's lanes: in the field itself if they are there as such, and otherwise in `buffer`. */
TUFA_INLINE const void *read_word(const tf_tile *tile, const word_site *site, const void *array, tufa_type type,
                                  tf_word_lanes *buffer)
{
    const tf_problem *problem = tile->shape->problem;
    const bool full = site->word.mask == UINT64_MAX;
    if (!site->word.mask)
        return &tile->shape->markers;
    const void *packed = (const char *)array + site->word.first_slot * tufa_type_size(type);
    tf_word_lanes converted;
    if (!tf_lanes_hold(problem, type)) {
        tf_word_lanes *lanes = full ? buffer : &converted;
        tf_lanes_from_values(problem, lanes, packed, type, tufa_popcount(site->word.mask));
        packed = lanes;
    }
    if (full)
        return packed;
    tile->shape->packer.expand(buffer, packed, site->word.mask);
    return buffer;
}

/* Gives the missing cells that have a code of their own their markers, and returns which they are. */
static uint64_t mark_special_cells(const tf_tile *tile, word_site site, tf_word_lanes *lanes)
{
    const tf_pass *pass = tile->pass;
    uint64_t special = 0;
    int64_t slot = site.word.first_slot;
    for (int bit = 0; bit < TF_WORD_CELLS; bit++) {
        const tufa_point cell = tf_cell_of(site.dims, site.origin, site.number * TF_WORD_CELLS + bit);
        int code = 0;
        if (!(site.word.mask >> bit & 1))
            code = tf_absent_code(pass, cell.at[0], cell.at[1], cell.at[2]);
        else if (pass->boundaries.labels)
            code = tf_region_code(&pass->boundaries, slot++);
        if (code && site.lane == sizeof(uint64_t))
            lanes->wide[bit] = TUFA_MARKER_wide + (uint64_t)code;
        else if (code)
            lanes->narrow[bit] = TUFA_MARKER_narrow + (uint32_t)code;
        special |= (uint64_t)(code != 0) << bit;
    }
    return special;
}

TUFA_INLINE bool may_be_special(const tf_tile *tile, const word_site *site)
{
    const tf_problem *problem = tile->shape->problem;
    if (problem->has_regions)
        for (int i = 0, count = tufa_popcount(site->word.mask); i < count; i++)
            if (tf_region_code(&tile->pass->boundaries, site->word.first_slot + i))
                return true;
    if (!problem->has_special_faces || site->word.mask == UINT64_MAX)
        return false;
    const tufa_point lo = tf_cell_of(site->dims, site->origin, site->number * TF_WORD_CELLS);
    const tufa_point hi = tf_cell_of(site->dims, lo, TF_WORD_CELLS - 1);
    const tufa_box box = {{lo.at[0], lo.at[1], lo.at[2]}, {hi.at[0] + 1, hi.at[1] + 1, hi.at[2] + 1}};
    return tf_reaches_special_face(tile->pass, &box);
}

TUFA_INLINE void load_word(tf_tile *tile, tf_plane *plane, const word_site *site)
{
    const tf_problem *problem = tile->shape->problem;
    const int components = problem->stencil.spec.components;
    const ptrdiff_t stride = tile->shape->component_stride * (ptrdiff_t)site->lane;
    void *const *arrays = tile->operands->arrays;

    _Alignas(64) tf_word_lanes buffer;
    const void *first = read_word(tile, site, arrays[0], problem->type, &buffer);
    uint64_t special = 0;
    if (may_be_special(tile, site)) {
        first = memmove(&buffer, first, TF_WORD_CELLS * site->lane);
        special = mark_special_cells(tile, *site, &buffer);
    }
    const uint64_t missing = ~site->word.mask | special;
    /* Steps read some groups that they never write: those with only missing cells, and the ends of rows. */
    const bool at_end = site->origin.at[0] < tile->run.lo[0] || site->origin.at[0] + tufa_block_edge(site->dims, 0) > tile->run.hi[0];
    put_word(site, plane->values[0], first);
    if (missing || at_end)
        put_word(site, plane->values[1], first);
    for (int j = 0; j < WORD_GROUPS; j++)
        if (site->groups >> j & 1)
            plane->gaps[group_of(site, j)] = (tf_gaps)((missing >> 8 * j & 0xff) | (special >> 8 * j & 0xff) << 8);

    if (!site->word.mask)
        return;
    for (int f = 1; f < components; f++) {
        const void *lanes = read_word(tile, site, arrays[f], problem->type, &buffer);
        put_word(site, plane->values[0] + f * stride, lanes);
        if (at_end)
            put_word(site, plane->values[1] + f * stride, lanes);
    }
    for (int c = 0; c < problem->stencil.spec.coefficients; c++)
        put_word(site, plane->coefficients + c * stride,
                 read_word(tile, site, arrays[2 * components + c], problem->coefficient_types[c], &buffer));
}

/* The cells of a word that the pass has updated and that are no images. */
static uint64_t updated_cells(const tf_tile *tile, const tf_plane *plane, word_site site)
{
    uint64_t missing = 0;
    for (int j = 0; j < WORD_GROUPS; j++)
        missing |= (uint64_t)(plane->gaps[group_of(&site, j)] & 0xff) << 8 * j;
    return ~missing & tf_own_mask(&tile->pass->topology, (int64_t)site.block * TUFA_BLOCK_WORDS + site.number);
}

/* Cells in regions hold a marker by now, and image cells anything. Puts the former back, and tells whether
 * an updated cell is NaN or infinite. */
static bool review_word(const tf_tile *tile, const tf_plane *plane, word_site site, const char *input, char *output)
{
    const tufa_type type = tile->shape->problem->type;
    const uint64_t updated = updated_cells(tile, plane, site);
    const int size = tufa_type_size(type);
    bool nonfinite = false;
    for (uint64_t rest = site.word.mask; rest; rest &= rest - 1, input += size, output += size) {
        if (updated & rest & -rest)
            nonfinite |= !isfinite(tufa_value_load(output, type));
        else
            memcpy(output, input, (size_t)size);
    }
    return nonfinite;
}

TUFA_INLINE bool any_nonfinite(const void *values, tufa_type type, int count)
{
    const uint32_t float_exponent = 0x7f800000;
    const uint64_t double_exponent = 0x7ff0000000000000;
    uint64_t wide = 0;
    uint32_t narrow = 0;
    /* Adding one to an exponent of all ones carries into the sign bit. */
    for (int i = 0; type == TUFA_F32 && i < count; i++)
        narrow |= (((const uint32_t *)values)[i] & float_exponent) + (float_exponent & -float_exponent);
    for (int i = 0; type == TUFA_F64 && i < count; i++)
        wide |= (((const uint64_t *)values)[i] & double_exponent) + (double_exponent & -double_exponent);
    return narrow >> 31 | wide >> 63;
}

/* Adds in an order that depends on the word alone. */
static void reduce_word(const tf_tile *tile, const tf_plane *plane, word_site site)
{
    const tf_problem *problem = tile->shape->problem;
    const uint64_t updated = updated_cells(tile, plane, site);
    for (int index = 0; index < problem->reductions; index++) {
        const tufa_reduction reduction = problem->stencil.spec.reductions[index];
        const double identity = tufa_reduction_identity_(reduction);
        double terms[TF_WORD_CELLS];
        take_word(&site, terms, (const char *)(tile->terms + index * tile->shape->component_stride), sizeof(double));
        for (uint64_t rest = ~updated; rest; rest &= rest - 1)
            terms[tf_lowest_bit(rest)] = identity;
        for (int half = TF_WORD_CELLS / 2; half > 0; half /= 2)
            for (int i = 0; i < half; i++)
                terms[i] = tufa_reduction_combine_(reduction, terms[i], terms[i + half]);
        double *partial = &tile->pass->partials[(int64_t)index * tile->pass->topology.block_count + site.block];
        *partial = tufa_reduction_combine_(reduction, *partial, terms[0]);
    }
}

TUFA_INLINE void store_word(tf_tile *tile, tf_plane *plane, const word_site *site)
{
    const tf_problem *problem = tile->shape->problem;
    const int components = problem->stencil.spec.components, count = tufa_popcount(site->word.mask);
    const ptrdiff_t start = site->word.first_slot * tufa_type_size(problem->type);
    const char *values = plane->values[tile->pass->steps % 2];
    for (int f = 0; count && f < components; f++, values += tile->shape->component_stride * (ptrdiff_t)site->lane) {
        char *output = (char *)tile->operands->arrays[components + f] + start;
        bool suspect = false;
        if (count == TF_WORD_CELLS && tf_lanes_hold(problem, problem->type)) {
            take_word(site, output, values, site->lane);
            suspect = any_nonfinite(output, site->lane == 4 ? TUFA_F32 : TUFA_F64, TF_WORD_CELLS);
        } else {
            _Alignas(64) tf_word_lanes spread, packed;
            take_word(site, &spread, values, site->lane);
            tile->shape->packer.compress(&packed, &spread, site->word.mask);
            tf_lanes_to_values(problem, output, &packed, count);
            suspect = any_nonfinite(output, problem->type, count);
        }
        if ((suspect && problem->check_finite) || (problem->has_regions && may_be_special(tile, site)))
            tile->wrote_nonfinite |= review_word(tile, plane, *site, (const char *)tile->operands->arrays[f] + start, output) &&
                                     problem->check_finite;
    }
    if (count && tile->pass->partials)
        reduce_word(tile, plane, *site);
}

TUFA_INLINE void visit_plane(tf_tile *tile, int32_t z, const tufa_box *box, void (*visit)(tf_tile *, tf_plane *, const word_site *))
{
    const tf_problem *problem = tile->shape->problem;
    if (problem->dims == 3 && !problem->wide)
        for_each_word(tile, z, box, 3, 4, visit);
    else if (problem->dims == 3)
        for_each_word(tile, z, box, 3, 8, visit);
    else if (!problem->wide)
        for_each_word(tile, z, box, problem->dims == 2 ? 2 : 1, 4, visit);
    else
        for_each_word(tile, z, box, problem->dims == 2 ? 2 : 1, 8, visit);
}

static TF_CLONED void load_plane(tf_tile *tile, int32_t z)
{
    visit_plane(tile, z, &tile->loaded, load_word);
}

static TF_CLONED void store_plane(tf_tile *tile, int32_t z)
{
    visit_plane(tile, z, &tile->run, store_word);
}

/* Puts a group of missing cells before a plane's first row and after its last. */
static void fence_plane(const tf_tile *tile, tf_plane *plane)
{
    const ptrdiff_t fences[] = {-1, tufa_box_extent(&tile->loaded, 1) * tile->shape->row_groups};
    const size_t bytes = TF_GROUP_CELLS * tf_lane_size(tile->shape->problem);
    for (int i = 0; i < 4; i++) {
        plane->gaps[fences[i / 2]] = UINT8_MAX;
        memcpy(plane->values[i % 2] + fences[i / 2] * (ptrdiff_t)bytes, &tile->shape->markers, bytes);
    }
}

void tf_tile_load(tf_tile *tile, int32_t z)
{
    fence_plane(tile, tf_tile_plane(tile, z));
    load_plane(tile, z);
}

void tf_tile_store(tf_tile *tile, int32_t z)
{
    store_plane(tile, z);
}
