/* The insides of grids and fields. */
#ifndef TF_GRID_H
#define TF_GRID_H

#include <tufa/field.h>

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
};

struct tufa_field {
    int references;
    tufa_grid *grid;
    tufa_type type;
    int components;
    void *data; /* slot_count values of each component in turn */
};

/* What every source of cells is turned into. Patches may repeat, overlap or be empty. */
typedef struct {
    tufa_space space;
    int64_t count;
    tufa_point *cells; /* with masks, the origin of a block */
    uint64_t *masks;   /* TUFA_BLOCK_WORDS a patch; NULL if each patch is just its cell */
} tf_patches;

/* Takes scratch memory for patches with masks. tf_patches_free gives it back, also after a failure. */
tufa_status tf_patches_allocate(tufa_context *context, tufa_space space, int64_t count, tf_patches *patches);
void tf_patches_free(tufa_context *context, tf_patches *patches);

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
