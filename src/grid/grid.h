/* The insides of grids and fields. */
#ifndef TF_GRID_H
#define TF_GRID_H

#include <tufa/edit.h>

#include "grid/layout.h"

TUFA_BEGIN_DECLS

/* An image cell's slot, and the slot of the cell that it copies. */
typedef struct {
    int64_t image, source;
} tf_image;

struct tufa_grid {
    int references;
    tufa_context *context;
    tufa_topology topology;
    int64_t active_count;
    tf_image *images;
    int64_t image_count;

    tufa_field *fields;             /* a list, through which they follow edits */
    int64_t version, *live_version; /* the latter in the back end's memory, for accessors */
    int freezes;
};

struct tufa_field {
    int references;
    tufa_grid *grid;
    tufa_type type;
    int components;
    void *data; /* slot_count values of each component in turn */

    tufa_field *next;       /* on the same grid */
    tufa_filling *fillings; /* for each component; NULL until one is set */
    void *edited;           /* its next `data`, during an edit */
};

/* What every source of cells is turned into. Patches may repeat, overlap or be empty. */
typedef struct tf_patches {
    tufa_space space;
    int64_t count;
    tufa_point *cells;             /* with masks, the origin of a block */
    uint64_t *masks;               /* TUFA_BLOCK_WORDS a patch; NULL if each patch is just its cell */
    const struct tf_patches *more; /* further ones in the same space, which only tf_topology_build heeds */
} tf_patches;

/* Takes scratch memory for patches with masks. tf_patches_free gives it back, also after a failure. */
tufa_status tf_patches_allocate(tufa_context *context, tufa_space space, int64_t count, tf_patches *patches);
void tf_patches_free(tufa_context *context, tf_patches *patches);

/* Scratch patches in the back end's memory for a box within a shape's. */
tufa_status tf_patches_cover_box(tufa_context *context, const tufa_topology *shape, const tufa_box *box,
                                 tf_patches *patches);

/* Those of a word's `cells` that a predicate accepts. */
uint64_t tf_word_ask(int dims, tufa_point origin, int word, uint64_t cells, tufa_predicate_fn predicate,
                     void *user);

/* Gives the axes past `dims` their one cell, where the caller left them zero. */
tufa_box tf_box_complete(tufa_box box, int dims);

/* Gives a grid the topology, images and count of the cells in `patches`. Of what it had, only the shape is
 * read, and nothing is freed. tf_grid_free_layout frees the new ones, also after a failure. */
tufa_status tf_grid_lay_out(tufa_grid *grid, const tf_patches *patches);
void tf_grid_free_layout(tufa_grid *grid);

/* Makes a grid of the cells in `patches`. Of `shape`, only dims, box and periodic are read. */
tufa_status tf_grid_create(tufa_context *context, const tufa_topology *shape, const tf_patches *patches,
                           tufa_grid **grid);

/* Gives a topology that has only its shape the blocks of `patches`, which lie in the back end's memory. */
tufa_status tf_topology_build(tufa_context *context, const tf_patches *patches, tufa_topology *topology);
void tf_topology_free(tufa_context *context, tufa_topology *topology);

/* Rebuilds the grid with image cells past any seams. */
tufa_status tf_grid_add_images(tufa_grid *grid);

/* Brings the image cells of a field's arrays up to date. */
tufa_status tf_grid_refresh_images(const tufa_grid *grid, void *data, tufa_type type, int components);

/* The same for a field, unless it is NULL. */
tufa_status tf_field_refresh_images(const tufa_field *field);

/* Refuses a dense array that the context cannot work with. */
tufa_status tf_dense_check(tufa_context *context, const tufa_dense *array);

/* The box that files of a grid cover: its own, or the bounds of an unbounded grid's cells. */
tufa_status tf_grid_saved_box(const tufa_grid *grid, tufa_box *box);

/* Keeps the grid alive until a matching destroy. */
tufa_grid *tf_grid_retain(tufa_grid *grid);

/* The bytes of one component's array. */
size_t tf_field_component_bytes(const tufa_field *field);

/* Lists each component's array within `data`, which is laid out as the field's own, and returns the list's
 * end. */
void **tf_field_list_arrays(const tufa_field *field, void *data, void **list);

/* Refuses components first .. first + count - 1 unless the field has them. */
tufa_status tf_field_check_components(const tufa_field *field, int first, int count);

TUFA_END_DECLS

#endif
