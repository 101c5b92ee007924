/* A field's life, and operations on the whole of it. */
#include <stdlib.h>

#include "core/reduce.h"
#include "grid/field_elements.h"

tufa_status tufa_field_create(tufa_grid *grid, tufa_type type, int components, tufa_field **field)
{
    *field = nullptr;
    tufa_context *context = grid->context;
    if ((unsigned)type > TUFA_U8 && type != TUFA_F16)
        return TF_FAIL(context, TUFA_INVALID, "a field holds f32, f64, f16, i32 or u8, not %s",
                       tufa_type_name(type));
    if (components < 1)
        return TF_FAIL(context, TUFA_INVALID, "a field has at least one component, not %d", components);
    tufa_field *made = tf_new(context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    *made = (tufa_field){.references = 1,
                         .grid = tf_grid_retain(grid),
                         .type = type,
                         .components = components,
                         .next = grid->fields};
    grid->fields = made;

    const size_t bytes = tf_field_component_bytes(made);
    tufa_status status = tf_allocate(context, TUFA_OWNER_FIELD, components, bytes, &made->data);
    if (status == TUFA_OK)
        status = context->backend->fill(context, made->data, 0, bytes * (size_t)components);
    if (status == TUFA_OK)
        status = context->backend->finish(context);
    if (status == TUFA_OK)
        *field = made;
    else
        tufa_field_destroy(made);
    return status;
}

tufa_field *tufa_field_retain(tufa_field *field)
{
    field->references++;
    return field;
}

void tufa_field_destroy(tufa_field *field)
{
    if (!field || --field->references > 0)
        return;
    tufa_field **link = &field->grid->fields;
    while (*link != field)
        link = &(*link)->next;
    *link = field->next;
    free(field->fillings);
    tufa_memory_free(field->grid->context, field->data);
    tufa_grid_destroy(field->grid);
    free(field);
}

tufa_grid *tufa_field_grid(const tufa_field *field)
{
    return field->grid;
}

tufa_type tufa_field_type(const tufa_field *field)
{
    return field->type;
}

int tufa_field_components(const tufa_field *field)
{
    return field->components;
}

size_t tf_field_component_bytes(const tufa_field *field)
{
    return (size_t)field->grid->topology.slot_count * (size_t)tufa_type_size(field->type);
}

void **tf_field_list_arrays(const tufa_field *field, void *data, void **list)
{
    for (size_t f = 0; f < (size_t)field->components; f++)
        *list++ = (char *)data + f * tf_field_component_bytes(field);
    return list;
}

tufa_status tf_field_check_components(const tufa_field *field, int first, int count)
{
    if (first >= 0 && first <= field->components - count)
        return TUFA_OK;
    return TF_FAIL(field->grid->context, TUFA_INVALID, "there is no component %lld: the field has %d",
                   first < 0 ? first : (long long)first + count - 1, field->components);
}

static component_args component_of(const tufa_field *field, int component)
{
    char *data = (char *)field->data + (size_t)component * tf_field_component_bytes(field);
    return (component_args){.topology = field->grid->topology, .data = data, .type = field->type};
}

tufa_status tufa_field_fill(tufa_field *field, int component, double value)
{
    tufa_context *context = field->grid->context;
    TF_TRY(tf_field_check_components(field, component, 1));
    component_args args = component_of(field, component);
    args.value = value;
    TF_TRY(TF_FOR_EACH(context, fill_slot, args.topology.slot_count, &args));
    return context->backend->finish(context);
}

static tufa_status summarize(tufa_context *context, component_args *args, tufa_field_summary *summary)
{
    const int64_t blocks = args->topology.block_count;
    args->minima = args->sums + blocks;
    args->maxima = args->minima + blocks;
    args->nonfinite = args->maxima + blocks;
    double nonfinite = 0;
    TF_TRY(TF_FOR_EACH(context, summarize_block, blocks, args));
    TF_TRY(tf_reduce(context, TUFA_SUM, args->sums, blocks, &summary->sum));
    TF_TRY(tf_reduce(context, TUFA_MIN, args->minima, blocks, &summary->min));
    TF_TRY(tf_reduce(context, TUFA_MAX, args->maxima, blocks, &summary->max));
    TF_TRY(tf_reduce(context, TUFA_SUM, args->nonfinite, blocks, &nonfinite));
    summary->nonfinite = (int64_t)nonfinite;
    return TUFA_OK;
}

tufa_status tufa_field_summarize(const tufa_field *field, int component, tufa_field_summary *summary)
{
    tufa_context *context = field->grid->context;
    TF_TRY(tf_field_check_components(field, component, 1));
    component_args args = component_of(field, component);
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, args.topology.block_count, 4 * sizeof *args.sums,
                       &args.sums));
    const tufa_status status = summarize(context, &args, summary);
    tufa_memory_free(context, args.sums);
    return status;
}

tufa_status tufa_field_access(tufa_field *field, tufa_space space, tufa_sparse_accessor *accessor)
{
    tufa_context *context = field->grid->context;
    if (space != context->backend->space)
        return TF_FAIL(context, TUFA_UNSUPPORTED,
                       "the field lies in %s memory: use a %s context, or copy it with tufa_field_export",
                       context->backend->allocator->name, space == TUFA_HOST_MEMORY ? "CPU" : "CUDA");
    *accessor = (tufa_sparse_accessor){.topology = field->grid->topology,
                                       .data = field->data,
                                       .type = field->type,
                                       .components = field->components,
                                       .block = TUFA_ABSENT,
                                       .slot = TUFA_ABSENT,
                                       .live_version = field->grid->live_version,
                                       .version = field->grid->version};
    return TUFA_OK;
}

typedef struct {
    tufa_sparse_accessor accessor;
    tufa_block_fn function;
    void *user;
} visit_args;

static void visit_blocks(int64_t begin, int64_t end, const void *shared)
{
    const visit_args *args = shared;
    for (int64_t block = begin; block < end; block++) {
        tufa_sparse_accessor accessor = args->accessor;
        args->function(&accessor, (int32_t)block, args->user);
    }
}

tufa_status tufa_field_for_each_block(tufa_field *field, tufa_block_fn function, void *user)
{
    tufa_context *context = field->grid->context;
    if (!function)
        return TF_FAIL(context, TUFA_INVALID, "the block function is NULL");
    visit_args args = {.function = function, .user = user};
    TF_TRY(tufa_field_access(field, TUFA_HOST_MEMORY, &args.accessor));
    const tf_element element = {.on_cpu = visit_blocks};
    return context->backend->for_each(context, &element, args.accessor.topology.block_count, &args);
}
