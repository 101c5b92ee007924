/* Copies between fields and dense arrays. */
#include "grid/transfer_elements.h"

enum {
    STAGE_BYTES = 32 << 20,
};

tufa_status tf_dense_check(tufa_context *context, const tufa_dense *array)
{
    if (!array || !array->data)
        return TF_FAIL(context, TUFA_INVALID, "the array or its data is NULL");
    if ((unsigned)array->type >= TUFA_TYPE_COUNT || array->components < 1)
        return TF_FAIL(context, TUFA_INVALID, "the array has an unknown type or no components");
    for (int axis = 0; axis < 3; axis++) {
        const int32_t lo = array->box.lo[axis], hi = array->box.hi[axis];
        if (lo >= hi || lo < -TUFA_MAX_COORDINATE || hi > TUFA_MAX_COORDINATE)
            return TF_FAIL(
                context, TUFA_INVALID,
                "the array spans [%d, %d) along %c: it needs a cell or more, within %d either side of 0", lo,
                hi, "xyz"[axis], TUFA_MAX_COORDINATE);
    }
    const int64_t *strides = array->strides;
    const uintptr_t offsets =
        (uintptr_t)array->data | (uintptr_t)(strides[0] | strides[1] | strides[2] | strides[3]);
    if (offsets % (uintptr_t)tufa_type_size(array->type))
        return TF_FAIL(context, TUFA_INVALID,
                       "the array's address and strides must be multiples of its value's size");
    if (!context->backend->reaches(context, array->space, array->data))
        return TF_FAIL(context, TUFA_INVALID,
                       "the array says that it is in %s memory, where this context cannot reach it",
                       array->space == TUFA_HOST_MEMORY ? "host" : "device");
    return TUFA_OK;
}

/* The part of an array within a box. */
static tufa_dense window_of(const tufa_dense *array, tufa_box box)
{
    tufa_dense window = *array;
    window.box = tf_box_overlap(&box, &array->box);
    if (tufa_box_volume(&window.box)) {
        tufa_dense_accessor accessor = tufa_dense_access(array);
        tufa_dense_set(&accessor, window.box.lo[0], window.box.lo[1], window.box.lo[2]);
        window.data = accessor.cell;
    }
    return window;
}

static tufa_status transfer_directly(tufa_context *context, transfer_args args, const tufa_dense *array)
{
    args.array = *array;
    args.groups = tf_tile_box(&array->box, args.field.topology.box.lo, (int32_t[]){TF_GROUP_CELLS, 1, 1});
    return TF_FOR_EACH(context, transfer_group, args.groups.count, &args);
}

static tufa_status repack(tufa_context *context, const tufa_dense *to, const tufa_dense *from)
{
    const int32_t row[3] = {to->box.hi[0] - to->box.lo[0], 1, 1};
    const repack_args args = {*to, *from, tf_tile_box(&to->box, to->box.lo, row)};
    return TF_FOR_EACH_IN(context, TUFA_HOST_MEMORY, repack_row, args.rows.count, &args);
}

/* Moves a piece of a host array through a compact copy in each space. */
static tufa_status transfer_piece(tufa_context *context, const transfer_args *args, const tufa_dense *piece,
                                  void *const stages[2])
{
    const tufa_dense_format format = {
        .box = piece->box, .type = piece->type, .components = piece->components};
    const tufa_dense on_host = tufa_dense_make(stages[TUFA_HOST_MEMORY], &format);
    const tufa_dense on_device = tufa_dense_make(stages[TUFA_DEVICE_MEMORY], &format);
    const size_t bytes = (size_t)tufa_dense_bytes(&format);
    if (args->exporting) {
        TF_TRY(transfer_directly(context, *args, &on_device));
        TF_TRY(tufa_memory_copy(context, on_host.data, on_device.data, bytes));
        return repack(context, piece, &on_host);
    }
    TF_TRY(repack(context, &on_host, piece));
    TF_TRY(tufa_memory_copy(context, on_device.data, on_host.data, bytes));
    return transfer_directly(context, *args, &on_device);
}

static tufa_status transfer_in_pieces(tufa_context *context, const transfer_args *args,
                                      const tufa_dense *array)
{
    int64_t bytes = (int64_t)array->components * tufa_type_size(array->type);
    int32_t edges[3];
    for (int axis = 0; axis < 3; axis++) {
        edges[axis] = (int32_t)TF_MIN(tufa_box_extent(&array->box, axis), TF_MAX(STAGE_BYTES / bytes, 1));
        bytes *= edges[axis];
    }
    void *stages[2] = {nullptr, nullptr};
    tufa_status status = TUFA_OK;
    for (int space = 0; space < 2 && status == TUFA_OK; space++)
        status = tf_allocate_in(context, (tufa_space)space, TUFA_OWNER_SCRATCH, bytes, 1, &stages[space]);

    const tf_tiling pieces = tf_tile_box(&array->box, array->box.lo, edges);
    for (int64_t i = 0; i < pieces.count && status == TUFA_OK; i++) {
        const tufa_point lo = tf_tile_origin(&pieces, i);
        const tufa_box box = {{lo.at[0], lo.at[1], lo.at[2]},
                              {lo.at[0] + edges[0], lo.at[1] + edges[1], lo.at[2] + edges[2]}};
        const tufa_dense piece = window_of(array, box);
        status = transfer_piece(context, args, &piece, stages);
    }
    tufa_memory_free(context, stages[0]);
    tufa_memory_free(context, stages[1]);
    return status;
}

static tufa_status transfer(const tufa_field *field, int first, const tufa_dense *array, bool exporting,
                            double inactive)
{
    tufa_context *context = field->grid->context;
    TF_TRY(tf_dense_check(context, array));
    TF_TRY(tf_field_check_components(field, first, array->components));
    transfer_args args = {.exporting = exporting, .inactive = inactive};
    args.field.topology = field->grid->topology;
    args.field.type = field->type;
    args.field.data = (char *)field->data + (size_t)first * tf_field_component_bytes(field);

    const tufa_dense window = exporting ? *array : window_of(array, field->grid->topology.box);
    if (!tufa_box_volume(&window.box))
        return TUFA_OK;
    if (array->space == context->backend->space)
        TF_TRY(transfer_directly(context, args, &window));
    else
        TF_TRY(transfer_in_pieces(context, &args, &window));
    return context->backend->finish(context);
}

tufa_status tufa_field_import(tufa_field *field, int first, const tufa_dense *array)
{
    return transfer(field, first, array, false, 0);
}

tufa_status tufa_field_export(const tufa_field *field, int first, const tufa_dense *array, double inactive)
{
    return transfer(field, first, array, true, inactive);
}
