/* Particles to a field. All that can fail comes before the first cell is written. */
#include "core/reduce.h"
#include "coupling/deposit_elements.h"

/* A float field needs no fine part if the least value spans this many units of the coarse one. */
constexpr double enough_for_float = 0x1p32;

typedef struct {
    int shift;
    bool fine;
} fixed_point;

/* Every particle may fall in one cell, and none brings more than the largest value to it. */
static int spare_bits(int64_t count)
{
    return 62 - (tf_highest_bit((uint64_t)count | 1) + 1);
}

static tufa_status choose_fixed_point(const tufa_particles *particles, const char *name, deposit_args *args,
                                      fixed_point *chosen)
{
    tufa_context *context = particles->context;
    const int64_t chunks = tf_chunk_count(particles->count);
    double sizes[SIZE_COLUMNS] = {};
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, chunks, sizeof sizes, &args->sizes));
    tufa_status status = TF_FOR_EACH(context, size_deposits, chunks, args);
    if (status == TUFA_OK)
        status = tf_reduce_rows(context, TUFA_MAX, args->sizes, chunks, SIZE_COLUMNS, sizes);
    tufa_memory_free(context, args->sizes);
    TF_TRY(status);
    if (sizes[2] >= 0)
        return TF_FAIL(context, TUFA_INVALID, "the %s that particle %lld deposits is not finite", name,
                       tf_particles_id_at(particles, (int64_t)sizes[2]));
    int exponent = 0;
    (void)frexp(fmax(sizes[0], 0), &exponent);
    chosen->shift = spare_bits(particles->count) - exponent;
    chosen->fine = args->cells.wide || ldexp(fabs(sizes[1]), chosen->shift) < enough_for_float;
    return TUFA_OK;
}

static tufa_status deposit_component(tufa_context *context, const deposit_args *args)
{
    const int64_t slots = args->clouds.topology.slot_count;
    TF_TRY(context->backend->fill(context, args->coarse, 0,
                                  (size_t)slots * (args->fine ? 2 : 1) * sizeof *args->coarse));
    TF_TRY(TF_FOR_EACH(context, deposit_cloud, args->count, args));
    return TF_FOR_EACH(context, store_deposit, slots, args);
}

tufa_status tufa_particles_deposit(const tufa_particles *particles, tufa_attribute attribute,
                                   tufa_field *field, const tufa_coupling *coupling)
{
    tufa_context *context = particles->context;
    deposit_args args = {.count = particles->count, .otherwise = tf_attribute_default(attribute)};
    args.fine_unit = ldexp(1, spare_bits(particles->count) - 4); /* for 27 halves a particle */
    TF_TRY(tf_clouds_on_field(particles, attribute, field, coupling, &args.clouds));
    if (!tufa_type_is_real(field->type))
        return TF_FAIL(context, TUFA_INVALID, "a deposit needs a field of f32 or f64, not %s",
                       tufa_type_name(field->type));
    const tf_attribute *source = &particles->attributes[attribute];
    args.type = source->type;
    args.cells.wide = field->type == TUFA_F64;

    fixed_point formats[TUFA_MAX_ATTRIBUTE_COMPONENTS] = {};
    bool any_fine = false;
    for (int c = 0; c < source->components; c++) {
        args.values = source->arrays[c];
        TF_TRY(choose_fixed_point(particles, source->name, &args, &formats[c]));
        any_fine |= formats[c].fine;
    }

    const int64_t slots = args.clouds.topology.slot_count;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, slots * (any_fine ? 2 : 1), sizeof *args.coarse,
                       &args.coarse));
    tufa_status status = TUFA_OK;
    for (int c = 0; c < source->components && status == TUFA_OK; c++) {
        const size_t component = (size_t)args.clouds.options.first_component + (size_t)c;
        args.values = source->arrays[c];
        args.shift = formats[c].shift;
        args.fine = formats[c].fine ? args.coarse + slots : nullptr;
        args.cells.at[0] = (char *)field->data + component * tf_field_component_bytes(field);
        status = deposit_component(context, &args);
    }
    tufa_memory_free(context, args.coarse);
    TF_TRY(status);
    return context->backend->finish(context);
}
