/* One thread's dense window on the grid. It streams along z through a run: each plane is loaded with a halo,
 * taken through all the steps of the pass while it is in cache, and stored. Step t trails step t - 1 by the
 * radius, so two buffers a plane suffice. A grid of 1 or 2 dimensions has runs of one plane. */
#ifndef TF_TILE_H
#define TF_TILE_H

#include "cpu/lanes.h"
#include "grid/runs.h"

enum {
    TF_CACHE_LINE = 64,
    TF_LAYER_PLANES = 8,
    TF_MOST_PLANES = TUFA_IMAGE_DEPTH + TUFA_MAX_RADIUS + 1,
    TF_MOST_LAYERS = 3,
    TF_SITES_AHEAD = 12,
    TF_ALL_MISSING = 0xff,
};

/* Of a group: a bit for each missing cell, and above those a bit for each with a code of its own. */
typedef uint16_t tf_gaps;

typedef struct {
    char *values[2];    /* by the parity of the step */
    char *coefficients; /* each array holds all components, component_stride lanes apart */
    bool has_gaps;
    tf_gaps *gaps;
    tf_gaps *nearby; /* not zero in a half if such a cell is within reach in this plane */
    unsigned kinds;  /* a bit for each list of spans that has any */
    tufa_span_ *spans[TUFA_EDGES_COUNT_];
    int *row_starts[TUFA_EDGES_COUNT_]; /* each row's first span */
} tf_plane;

/* A block that a tile touches. */
typedef struct {
    tufa_word words[TUFA_BLOCK_WORDS];
    int64_t end_slot; /* of its last cell's vector */
    int32_t number;
} tf_tile_block;

/* A word's place in a plane. */
typedef struct {
    int32_t group;  /* of its first cell */
    int16_t block;  /* within the layer */
    int8_t word;    /* in 3D, plus the plane's number within the layer */
    bool at_an_end; /* of its rows: outside the run along x */
} tf_site;

/* The same for every thread. A plane holds the run's blocks, and one more on each side. */
typedef struct {
    const tf_problem *problem;
    const tufa_loops_ *loops;
    tufa_loop_fn_ loop;
    int most_steps, plane_count;
    int block_columns, block_rows;
    int row_groups;
    ptrdiff_t component_stride;
    int32_t group_offsets[TF_WORD_GROUPS]; /* from a word's first group to each */
    tf_shuffles shuffles;
} tf_tile_shape;

typedef struct {
    const tf_tile_shape *shape;
    tf_plane planes[TF_MOST_PLANES];       /* a ring */
    tf_tile_block *layers[TF_MOST_LAYERS]; /* another */
    double *terms;
    tf_gaps *scratch;
    uint8_t *kinds;
    const char **pieces; /* room for those of `ahead` */
    tufa_ahead_ ahead;

    /* The run in hand. */
    const tf_pass *pass;
    const tf_operands *operands;
    tufa_box run;
    tufa_box loaded; /* the run and its halo */
    int32_t *xs, *ys;
    tf_site *sites; /* those in the run first */
    int site_count, own_site_count;
    bool wrote_nonfinite;
    tufa_fault_ fault;
} tf_tile;

/* Completes a shape that has its problem and loops, and plans the runs that go with it. */
tufa_status tf_tile_choose_shape(tf_tile_shape *shape, bool fuses, int threads, tf_runs *runs);

/* Lays a tile's arrays out from `memory`, and returns the bytes that they take. NULL only measures. */
size_t tf_tile_lay_out(tf_tile *tile, const tf_tile_shape *shape, char *memory);

/* Takes the pass's steps over a run. Failures are noted in the tile. */
void tf_tile_run(tf_tile *tile, const tufa_box *run);

/* The parts of that: layers.c, load.c, spans.c, ahead.c and store.c. */
void tf_tile_list_sites(tf_tile *tile);
void tf_tile_find_blocks(tf_tile *tile, int32_t z);
void tf_tile_load(tf_tile *tile, int32_t z);
void tf_tile_find_spans(tf_tile *tile, int32_t z);
void tf_tile_look_ahead(tf_tile *tile, int32_t z, int steps);
void tf_tile_store(tf_tile *tile, int32_t z);

TUFA_INLINE tf_plane *tf_tile_plane(tf_tile *tile, int32_t z)
{
    return &tile->planes[(z - tile->loaded.lo[2]) % tile->shape->plane_count];
}

/* The blocks that hold plane z, with x fastest. */
TUFA_INLINE tf_tile_block *tf_tile_layer(const tf_tile *tile, int32_t z)
{
    return tile->layers[(z - tile->run.lo[2] + TF_LAYER_PLANES) / TF_LAYER_PLANES % TF_MOST_LAYERS];
}

/* What to add to a site's word in plane z. */
TUFA_INLINE int tf_tile_first_word(const tf_tile *tile, int32_t z)
{
    return (z - tile->run.lo[2]) & (TF_LAYER_PLANES - 1);
}

/* The groups in a plane of this run. */
TUFA_INLINE int tf_tile_groups(const tf_tile *tile)
{
    return (int)tufa_box_extent(&tile->loaded, 1) * tile->shape->row_groups;
}

/* The rows of a plane that a step, counted from 1, computes: those that later steps still need. */
TUFA_INLINE int tf_tile_row(const tf_tile *tile, int step, int end)
{
    const int margin = (tile->pass->steps - step) * tf_reach(tile->shape->problem, 1);
    return (end ? tile->run.hi[1] + margin : tile->run.lo[1] - margin) - tile->loaded.lo[1];
}

/* Asks for the values of a site some way ahead: one word in every block is no pattern that hardware follows.
 */
TUFA_INLINE void tf_prefetch_site(const tf_tile_block *layer, const tf_site *site, int first_word,
                                  const char *array, size_t lane)
{
    const tufa_word word = layer[site->block].words[first_word + site->word];
    for (size_t at = 0; at < TF_WORD_CELLS * lane; at += TF_CACHE_LINE)
        __builtin_prefetch(array + word.first_slot * (int64_t)lane + at);
}

/* The bytes from a word's first lane to each of its vectors. */
TUFA_INLINE void tf_vector_offsets(const tf_tile_shape *shape, size_t lane,
                                   int32_t offsets[2 * TF_WORD_GROUPS])
{
    const int halves = (int)lane / 4;
    for (int v = 0; v < halves * TF_WORD_GROUPS; v++)
        offsets[v] = (shape->group_offsets[v / halves] * halves + v % halves) * TF_VECTOR_BYTES;
}

#endif
