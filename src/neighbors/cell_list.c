#include <stdlib.h>

#include "neighbors/cell_list_elements.h"

tufa_status tf_list_array_reserve(tufa_context *context, tf_list_array *array, int64_t count, size_t size)
{
    if (array->memory && count <= array->capacity)
        return TUFA_OK;
    array->capacity = array->memory ? count + count / 8 : count;
    tufa_memory_free(context, array->memory);
    return tf_allocate(context, TUFA_OWNER_NEIGHBORS, array->capacity, size, &array->memory);
}

tufa_status tf_check_list_layout(const tufa_particles *particles, int64_t layout, const char *kind)
{
    if (layout == particles->layout)
        return TUFA_OK;
    return TF_FAIL(particles->context, TUFA_INVALID, "the %s needs an update: %s", kind,
                   layout == TF_NO_LAYOUT ? "its last one failed"
                                          : "particles were added, removed or sorted");
}

tufa_status tf_cell_list_open(tufa_cell_list *list, tufa_particles *particles, const tf_frame *frame,
                              double cutoff)
{
    tufa_points *points = &list->view.points;
    list->particles = tufa_particles_retain(particles);
    list->frame = *frame;
    list->measures = !tf_frame_is_bounded(frame);
    list->layout = TF_NO_LAYOUT;
    *points = (tufa_points){.wide = particles->type == TUFA_F64, .cutoff = cutoff};

    tufa_point_f64 shifts[TUFA_IMAGES];
    for (int image = 0; image < TUFA_IMAGES; image++) {
        double shift[3];
        tf_frame_shift(frame, image, shift);
        tf_point_store(shifts, points->wide, image, shift, 0);
    }
    TF_TRY(tf_list_array_reserve(particles->context, &list->shifts, TUFA_IMAGES, tf_point_size(points)));
    points->shifts = list->shifts.memory;
    return tufa_memory_copy(particles->context, list->shifts.memory, shifts,
                            TUFA_IMAGES * tf_point_size(points));
}

void tf_cell_list_close(tufa_cell_list *list)
{
    tufa_memory_free(list->particles->context, list->points.memory);
    tufa_memory_free(list->particles->context, list->starts.memory);
    tufa_memory_free(list->particles->context, list->shifts.memory);
    tufa_particles_destroy(list->particles);
}

static tufa_status reserve_points(tufa_cell_list *list)
{
    tufa_context *context = list->particles->context;
    const int64_t count = list->particles->count;
    const size_t size = tf_point_size(&list->view.points);
    if (list->points.memory && count == list->view.points.count)
        return TUFA_OK;
    TF_TRY(tf_list_array_reserve(context, &list->points, count + TF_SPARE_POINTS, size));
    list->view.points.points = list->points.memory;
    list->view.points.count = (int32_t)count;
    return context->backend->fill(context, (char *)list->points.memory + count * size, 0,
                                  TF_SPARE_POINTS * size);
}

/* Lays the grid, and sorts into it unless a flag comes back. The flags follow the counts, so that one fill
 * clears both. */
static tufa_status bin(tufa_cell_list *list, binning_args *args, binning_flags *flags)
{
    tufa_context *context = list->particles->context;
    if (list->measures)
        TF_TRY(tf_frame_fit(&list->frame, list->particles));
    tf_frame_lay_cells(&list->frame, &list->view);
    const int64_t flights = tf_elements_for(list->view.points.count, FLIGHT);
    const int64_t starts = (int64_t)list->view.bucket_count + 1;
    const int64_t words = starts + (int64_t)(sizeof *flags / sizeof *args->starts);
    TF_TRY(tf_list_array_reserve(context, &list->starts, words, sizeof *args->starts));
    list->view.starts = args->starts = list->starts.memory;
    args->flags = (binning_flags *)(args->starts + starts);
    args->view = list->view;

    TF_TRY(context->backend->fill(context, args->starts, 0, (size_t)words * sizeof *args->starts));
    TF_TRY(TF_FOR_EACH(context, bin_particles, flights, args));
    /* One CPU thread counts many times faster than several that fight over the counts' cache lines. */
    for (int32_t slot = 0; context->backend->id == TUFA_BACKEND_CPU && slot < args->view.points.count; slot++)
        record_arrival(args, slot, args->starts[args->buckets[slot]]++);
    TF_TRY(context->backend->scan_counts(context, args->starts, starts));
    TF_TRY(TF_FOR_EACH(context, seat_binned_particles, flights, args));
    TF_TRY(TF_FOR_EACH(context, rank_binned_particles, flights, args));
    return tufa_memory_copy(context, flags, args->flags, sizeof *flags);
}

static tufa_status sort_crowd(tufa_context *context, binning_args *args)
{
    const int64_t count = args->view.points.count;
    const int bits = 32 - __builtin_clz((unsigned)args->view.bucket_count);
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, count, sizeof *args->keys, &args->keys));
    TF_TRY(TF_FOR_EACH(context, key_binned_particle, count, args));
    TF_TRY(context->backend->sort(context, args->keys, args->slots, count, bits));
    TF_TRY(TF_FOR_EACH(context, copy_binned_particle, count, args));
    return context->backend->finish(context);
}

static tufa_status build(tufa_cell_list *list, binning_args *args)
{
    tufa_context *context = list->particles->context;
    const int64_t count = list->particles->count;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, count, sizeof *args->buckets, &args->buckets));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, count, sizeof *args->arrivals, &args->arrivals));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, count, sizeof *args->slots, &args->slots));
    list->layout = TF_NO_LAYOUT;
    TF_TRY(reserve_points(list));
    args->points = list->points.memory;

    binning_flags flags;
    TF_TRY(bin(list, args, &flags));
    if (flags.not_finite)
        TF_TRY(tf_particles_check_values(list->particles, TUFA_POSITION, -INFINITY));
    /* Particles beyond an open face share its cells, which is right but can be slow. */
    if (flags.outside && !list->measures) {
        list->measures = true;
        TF_TRY(bin(list, args, &flags));
    }
    if (flags.crowded)
        TF_TRY(sort_crowd(context, args));
    list->crowded = flags.crowded;
    list->layout = list->particles->layout;
    return TUFA_OK;
}

tufa_status tufa_cell_list_update(tufa_cell_list *list)
{
    tufa_context *context = list->particles->context;
    binning_args args = {.positions = tf_particles_column(list->particles, TUFA_POSITION)};
    const tufa_status status = build(list, &args);
    tufa_memory_free(context, args.keys);
    tufa_memory_free(context, args.slots);
    tufa_memory_free(context, args.arrivals);
    tufa_memory_free(context, args.buckets);
    return status;
}

tufa_status tufa_cell_list_create(tufa_particles *particles, const tufa_domain *domain, double cutoff,
                                  tufa_cell_list **list)
{
    tf_frame frame;
    *list = nullptr;
    TF_TRY(tf_frame_make(particles, domain, cutoff, &frame));
    tufa_cell_list *made = tf_new(particles->context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    tufa_status status = tf_cell_list_open(made, particles, &frame, cutoff);
    if (status == TUFA_OK)
        status = tufa_cell_list_update(made);
    if (status == TUFA_OK)
        *list = made;
    else
        tufa_cell_list_destroy(made);
    return status;
}

void tufa_cell_list_destroy(tufa_cell_list *list)
{
    if (list)
        tf_cell_list_close(list);
    free(list);
}

static tufa_status reorder(tufa_cell_list *list, const binning_args *args)
{
    tufa_context *context = list->particles->context;
    const int64_t count = list->particles->count;
    TF_TRY(TF_FOR_EACH(context, read_point_slot, count, args));
    TF_TRY(tf_particles_permute(list->particles, args->slots, count));
    TF_TRY(TF_FOR_EACH(context, reset_point_slot, count, args));
    list->layout = list->particles->layout;
    return TUFA_OK;
}

tufa_status tufa_cell_list_sort_particles(tufa_cell_list *list)
{
    tufa_particles *particles = list->particles;
    const double started = tf_clock();
    binning_args args = {.points = list->points.memory};
    TF_TRY(tufa_cell_list_view(list, &args.view));
    TF_TRY(tf_allocate(particles->context, TUFA_OWNER_SCRATCH, particles->count, sizeof *args.slots,
                       &args.slots));
    const tufa_status status = reorder(list, &args);
    tufa_memory_free(particles->context, args.slots);
    return tf_particles_finish(particles, started, status);
}

tufa_status tufa_cell_list_view(const tufa_cell_list *list, tufa_cell_view *view)
{
    TF_TRY(tf_check_list_layout(list->particles, list->layout, "cell list"));
    *view = list->view;
    return TUFA_OK;
}
