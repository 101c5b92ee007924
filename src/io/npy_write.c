/* Writing a field as a .npy file, a slab at a time. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include <tufa/save.h>

#include "core/file.h"
#include "grid/grid.h"
#include "io/npy.h"
#include "io/volume.h"

enum {
    SLAB_BYTES = 32 << 20,
};

/* More would fill any disk, and take hours to do so. */
constexpr int64_t most_cells = (int64_t)1 << 40;

typedef struct {
    const tufa_field *field;
    tufa_box box;
    int axis;       /* that slabs are stacked along: the slowest */
    int32_t layers; /* in a slab */
    void *slab;
} npy_writer;

static void write_header(const npy_writer *writer, FILE *stream)
{
    const tufa_field *field = writer->field;
    const int components = tufa_field_components(field);
    char shape[64], descr[8];
    int length = 0;
    for (int index = components > 1 ? 3 : writer->axis; index >= 0; index--)
        length += snprintf(shape + length, sizeof shape - length, "%" PRId64 ",",
                           index == 3 ? components : tufa_box_extent(&writer->box, index));
    snprintf(descr, sizeof descr, "'%c%s'", TF_HOST_IS_BIG_ENDIAN ? '>' : '<',
             tf_npy_type_code(tufa_field_type(field)));
    tf_npy_write_header(descr, shape, stream);
}

static tufa_status write_component(const npy_writer *writer, int component, FILE *stream)
{
    const tufa_box whole = writer->box;
    const int axis = writer->axis;
    tufa_dense_format format = {.box = whole, .type = tufa_field_type(writer->field)};
    for (int32_t first = whole.lo[axis]; first < whole.hi[axis] && !ferror(stream); first += writer->layers) {
        format.box.lo[axis] = first;
        format.box.hi[axis] = TF_MIN(first + writer->layers, whole.hi[axis]);
        const tufa_dense slab = tufa_dense_make(writer->slab, &format);
        TF_TRY(
            tufa_field_export(writer->field, component, &slab, tufa_type_is_floating(format.type) ? NAN : 0));
        fwrite(writer->slab, 1, tufa_dense_bytes(&format), stream);
    }
    return TUFA_OK;
}

static tufa_status write_npy(tufa_context *context, FILE *stream, void *user)
{
    (void)context;
    const npy_writer *writer = user;
    write_header(writer, stream);
    for (int component = 0; component < tufa_field_components(writer->field); component++)
        TF_TRY(write_component(writer, component, stream));
    return TUFA_OK;
}

tufa_status tufa_field_save_npy(const tufa_field *field, const char *path)
{
    tufa_context *context = tufa_grid_context(tufa_field_grid(field));
    npy_writer writer = {.field = field, .axis = field->grid->topology.dims - 1};
    TF_TRY(tf_grid_saved_box(field->grid, &writer.box));
    if (tufa_box_volume(&writer.box) > most_cells)
        return TF_FAIL(context, TUFA_INVALID,
                       "a saved box may hold at most 2^40 cells: export the parts that have any");

    int64_t layer_bytes = tufa_type_size(tufa_field_type(field));
    for (int axis = 0; axis < writer.axis; axis++)
        layer_bytes *= tufa_box_extent(&writer.box, axis);
    const int64_t layers = tf_divide_up(SLAB_BYTES, TF_MAX(layer_bytes, 1));
    writer.layers = (int32_t)TF_MIN(layers, tufa_box_extent(&writer.box, writer.axis));
    TF_TRY(tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, writer.layers, layer_bytes,
                          &writer.slab));
    const tufa_status status = tf_file_replace(context, path, write_npy, &writer);
    tufa_memory_free(context, writer.slab);
    return status;
}
