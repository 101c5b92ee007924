/* Field algebra. */
#include <float.h>

#include "core/reduce.h"
#include "solve/algebra_elements.h"

tufa_status tf_summer_init(const tufa_grid *grid, tufa_owner owner, tf_summer *summer)
{
    tufa_context *context = grid->context;
    const int64_t slots = grid->topology.slot_count;
    const size_t mask_bytes = (size_t)tf_divide_up(slots, 64) * sizeof(uint64_t);
    *summer = (tf_summer){};
    TF_TRY(tf_allocate(context, owner, tf_chunk_count(slots), sizeof *summer->partials, &summer->partials));
    TF_TRY(tf_allocate(context, owner, 1, mask_bytes, &summer->skipped));
    TF_TRY(context->backend->fill(context, summer->skipped, 0xff, mask_bytes));
    const skip_args args = {grid->topology.words, grid->images, summer->skipped};
    TF_TRY(TF_FOR_EACH(context, unskip_block, grid->topology.block_count, &args));
    return TF_FOR_EACH(context, skip_image, grid->image_count, &args);
}

void tf_summer_free(tufa_context *context, tf_summer *summer)
{
    tufa_memory_free(context, summer->skipped);
    tufa_memory_free(context, summer->partials);
}

tufa_status tf_check_alike(const tufa_field *x, const tufa_field *y, const char *names)
{
    tufa_context *context = y->grid->context;
    if (x->grid != y->grid)
        return TF_FAIL(context, TUFA_INVALID, "%s belong to different grids", names);
    if (x->type != y->type || x->components != y->components)
        return TF_FAIL(context, TUFA_INVALID, "%s must be alike, but hold %d %s and %d %s a cell", names,
                       x->components, tufa_type_name(x->type), y->components, tufa_type_name(y->type));
    if (!tufa_type_is_real(x->type))
        return TF_FAIL(context, TUFA_INVALID, "field algebra needs f32 or f64, not %s",
                       tufa_type_name(x->type));
    return TUFA_OK;
}

tufa_status tf_field_clear(tufa_field *y)
{
    tufa_context *context = y->grid->context;
    return context->backend->fill(context, y->data, 0, tf_field_component_bytes(y) * (size_t)y->components);
}

tufa_status tf_field_axpby(double a, const tufa_field *x, double b, tufa_field *y)
{
    if (a == 0 && b == 0)
        return tf_field_clear(y);
    const bool wide = y->type == TUFA_F64;
    const axpby_args args =
        a == 0 ? (axpby_args){b, 0, y->data, y->data, wide} : (axpby_args){a, b, x->data, y->data, wide};
    return TF_FOR_EACH(y->grid->context, axpby_entry, y->grid->topology.slot_count * y->components, &args);
}

static tufa_status measure(const tf_summer *summer, measure_kind kind, double scale, const tufa_field *x,
                           const tufa_field *y, double *result)
{
    tufa_context *context = x->grid->context;
    const int64_t slots = x->grid->topology.slot_count, chunks = tf_chunk_count(slots);
    const measure_args args = {.kind = kind,
                               .scale = scale,
                               .x = x->data,
                               .y = y->data,
                               .wide = x->type == TUFA_F64,
                               .components = x->components,
                               .slots = slots,
                               .summer = *summer};
    TF_TRY(TF_FOR_EACH(context, measure_chunk, chunks, &args));
    return tf_reduce(context, reduction_of(kind), summer->partials, chunks, result);
}

tufa_status tf_field_dot(const tf_summer *summer, const tufa_field *x, const tufa_field *y, double *dot)
{
    return measure(summer, SUM_OF_PRODUCTS, 1, x, y, dot);
}

/* If the squares leave the range of double, a second pass scales the entries back into it. */
static tufa_status euclidean_norm(const tf_summer *summer, const tufa_field *x, double *norm)
{
    double squares = 0, scale = 1;
    TF_TRY(measure(summer, SUM_OF_SQUARES, scale, x, x, &squares));
    if (x->type == TUFA_F64 && (isinf(squares) || squares < DBL_MIN / DBL_EPSILON)) {
        scale = isinf(squares) ? 0x1p-600 : 0x1p600;
        TF_TRY(measure(summer, SUM_OF_SQUARES, scale, x, x, &squares));
    }
    *norm = sqrt(squares) / scale;
    return TUFA_OK;
}

tufa_status tf_field_norm(const tf_summer *summer, const tufa_field *x, tufa_norm kind, double *norm)
{
    if (kind == TUFA_NORM_2)
        return euclidean_norm(summer, x, norm);
    return measure(summer, kind == TUFA_NORM_1 ? SUM_OF_MAGNITUDES : LARGEST_MAGNITUDE, 1, x, x, norm);
}

tufa_status tufa_field_axpby(double a, const tufa_field *x, double b, tufa_field *y)
{
    tufa_context *context = y->grid->context;
    TF_TRY(tf_check_alike(x, y, "x and y"));
    TF_TRY(tf_field_axpby(a, x, b, y));
    return context->backend->finish(context);
}

tufa_status tufa_field_copy(const tufa_field *x, tufa_field *y)
{
    return tufa_field_axpby(1, x, 0, y);
}

tufa_status tufa_field_scale(double a, tufa_field *y)
{
    return tufa_field_axpby(a, y, 0, y);
}

tufa_status tufa_field_axpy(double a, const tufa_field *x, tufa_field *y)
{
    return tufa_field_axpby(a, x, 1, y);
}

tufa_status tufa_field_dot(const tufa_field *x, const tufa_field *y, double *dot)
{
    TF_TRY(tf_check_alike(x, y, "x and y"));
    tf_summer summer;
    tufa_status status = tf_summer_init(x->grid, TUFA_OWNER_SCRATCH, &summer);
    if (status == TUFA_OK)
        status = tf_field_dot(&summer, x, y, dot);
    tf_summer_free(x->grid->context, &summer);
    return status;
}

tufa_status tufa_field_norm(const tufa_field *x, tufa_norm kind, double *norm)
{
    TF_TRY(tf_check_alike(x, x, "x and x"));
    if ((unsigned)kind > TUFA_NORM_MAX)
        return TF_FAIL(x->grid->context, TUFA_INVALID, "there is no norm of kind %d", (int)kind);
    tf_summer summer;
    tufa_status status = tf_summer_init(x->grid, TUFA_OWNER_SCRATCH, &summer);
    if (status == TUFA_OK)
        status = tf_field_norm(&summer, x, kind, norm);
    tf_summer_free(x->grid->context, &summer);
    return status;
}
