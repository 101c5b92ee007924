/* Where density is even, all rows get the same room, and a rebuild searches once. Elsewhere, or when a row
 * outgrows its room, a first search counts and a second fills. */
#include <stdlib.h>
#include <string.h>

#include "core/reduce.h"
#include "neighbors/sieve.h"
#include "neighbors/verlet_list_elements.h"

#define DEFAULT_SKIN 0.12

enum {
    WARP_BITS = 5,
    SPARE_QUADS = 4, /* after the last, which vector loads may read */
};

struct tufa_verlet_list {
    int references;
    tufa_cell_list cells; /* as of the last build */
    tufa_verlet_info info;
    int64_t layout;
    int64_t room; /* quads in each row, or 0 if they differ */
    tf_list_array points, counts, starts, quads, alarm;
};

static int bundle_bits(const tufa_context *context)
{
    return context->backend->space == TUFA_DEVICE_MEMORY ? WARP_BITS : 0;
}

static int64_t count_bundles(const row_args *args)
{
    return tf_divide_up(args->search.cells.points.count, (int64_t)1 << args->bundle_bits);
}

static tufa_status clear_alarm(const tufa_verlet_list *list)
{
    tufa_context *context = list->cells.particles->context;
    return context->backend->fill(context, list->alarm.memory, 0, sizeof(int32_t));
}

static tufa_status read_alarm(const tufa_verlet_list *list, int32_t *alarm)
{
    return tufa_memory_copy(list->cells.particles->context, alarm, list->alarm.memory, sizeof *alarm);
}

static tufa_status follow_particles(const tufa_verlet_list *list)
{
    const tufa_particles *particles = list->cells.particles;
    const double skin = list->info.options.skin;
    const following_args args = {list->cells.view, tf_particles_column(particles, TUFA_POSITION),
                                 list->points.memory, skin * skin / 4, list->alarm.memory};
    return TF_FOR_EACH(particles->context, follow_verlet_point, particles->count, &args);
}

static tufa_status find_longest_row(tufa_context *context, row_args *args, double *longest)
{
    const int64_t chunks = tf_chunk_count(args->search.cells.points.count);
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, chunks, sizeof *args->longest, &args->longest));
    tufa_status status = TF_FOR_EACH(context, find_longest_verlet_row, chunks, args);
    if (status == TUFA_OK && chunks)
        status = tf_reduce(context, TUFA_MAX, args->longest, chunks, longest);
    tufa_memory_free(context, args->longest);
    return status;
}

/* From the counts, gives every row ample room if that fits and at most doubles the memory, and else just
 * enough. */
static tufa_status plan_rows(tufa_verlet_list *list, row_args *args)
{
    tufa_context *context = list->cells.particles->context;
    const int64_t bundles = count_bundles(args);
    int64_t needed = 0;
    double longest = 0;
    TF_TRY(find_longest_row(context, args, &longest));
    TF_TRY(TF_FOR_EACH(context, size_verlet_bundle, bundles + 1, args));
    TF_TRY(context->backend->scan(context, args->starts, bundles + 1, &needed));

    const int64_t room = (int64_t)(1.25 * longest / 4) + 3, ample = bundles * room << args->bundle_bits;
    const size_t size = sizeof *args->quads;
    const bool roomy = ample <= 2 * needed &&
                       tf_list_array_reserve(context, &list->quads, ample + SPARE_QUADS, size) == TUFA_OK;
    if (!roomy)
        TF_TRY(tf_list_array_reserve(context, &list->quads, needed + SPARE_QUADS, size));
    args->room = roomy ? room : 0;
    args->quads = list->quads.memory;
    return TUFA_OK;
}

/* What fill_verlet_row does with its hits, for rows that are contiguous. */
static void store_entries(const void *shared, int32_t index, int32_t before, const uint32_t *found, int count)
{
    const row_args *args = shared;
    uint32_t *row = (uint32_t *)(args->quads + args->starts[index]);
    if (before + count > 4 * (args->starts[index + 1] - args->starts[index])) {
        tf_atomic_store(args->alarm, 1);
        return;
    }
    memcpy(row + before, found, (size_t)count * sizeof *found);
    for (int32_t k = before + count; k & 3; k++)
        row[k] = (uint32_t)index;
}

static tufa_status fill_rows(const tufa_verlet_list *list, const row_args *args, int32_t *overflowed)
{
    tufa_context *context = list->cells.particles->context;
    TF_TRY(clear_alarm(list));
    if (args->room)
        TF_TRY(TF_FOR_EACH(context, space_verlet_bundle, count_bundles(args) + 1, args));
    TF_TRY(tf_sieve_serves(context)
               ? tf_sieve(context, &args->search, args->counts, store_entries, args)
               : TF_FOR_EACH(context, fill_verlet_row, args->search.cells.points.count, args));
    return read_alarm(list, overflowed);
}

static tufa_status make_rows(tufa_verlet_list *list, int64_t room)
{
    tufa_context *context = list->cells.particles->context;
    row_args args = {.bundle_bits = bundle_bits(context), .room = room, .quads = list->quads.memory};
    TF_TRY(tf_search_start(&list->cells, false, &args.search));
    TF_TRY(tf_list_array_reserve(context, &list->counts, list->cells.particles->count, sizeof *args.counts));
    TF_TRY(tf_list_array_reserve(context, &list->starts, count_bundles(&args) + 1, sizeof *args.starts));
    args.counts = list->counts.memory;
    args.starts = list->starts.memory;
    args.alarm = list->alarm.memory;

    int32_t overflowed = 0;
    TF_TRY(room ? fill_rows(list, &args, &overflowed) : tf_search_count(context, &args.search, args.counts));
    if (!room || overflowed) {
        TF_TRY(plan_rows(list, &args));
        TF_TRY(fill_rows(list, &args, &overflowed));
    }
    list->room = args.room;
    return TUFA_OK;
}

static tufa_status rebuild(tufa_verlet_list *list)
{
    const tufa_particles *particles = list->cells.particles;
    const tufa_points *points = &list->cells.view.points;
    const int64_t room = particles->count == points->count ? list->room : 0;
    if (particles->count > TUFA_MAX_VERLET_PARTICLES)
        return TF_FAIL(particles->context, TUFA_INVALID, "a Verlet list holds at most %d particles, not %lld",
                       TUFA_MAX_VERLET_PARTICLES, (long long)particles->count);
    list->layout = TF_NO_LAYOUT;
    list->room = 0;
    TF_TRY(tufa_cell_list_update(&list->cells));
    TF_TRY(tf_list_array_reserve(particles->context, &list->points, particles->count, tf_point_size(points)));
    TF_TRY(tf_list_array_reserve(particles->context, &list->alarm, 1, sizeof(int32_t)));
    TF_TRY(follow_particles(list));
    TF_TRY(make_rows(list, room));
    list->layout = particles->layout;
    list->info.builds++;
    return TUFA_OK;
}

tufa_status tufa_verlet_list_update(tufa_verlet_list *list)
{
    int32_t strayed = 1;
    if (list->layout == list->cells.particles->layout) {
        TF_TRY(follow_particles(list));
        TF_TRY(read_alarm(list, &strayed));
    }
    return strayed ? rebuild(list) : TUFA_OK;
}

/* Rows hold a neighbour's nearest images only, which reach one box's width. */
static tufa_status settle_skin(tufa_context *context, const tf_frame *frame, tufa_verlet_options *options)
{
    const double most = tf_frame_narrowest(frame) - options->cutoff;
    if (options->skin == TUFA_NO_SKIN)
        options->skin = 0;
    else if (options->skin >= 0 && isfinite(options->skin))
        options->skin = fmin(options->skin > 0 ? options->skin : DEFAULT_SKIN * options->cutoff, most);
    else
        return TF_FAIL(context, TUFA_INVALID, "the skin is %g, but must be finite and not negative",
                       options->skin);
    return TUFA_OK;
}

tufa_status tufa_verlet_list_create(tufa_particles *particles, const tufa_verlet_options *options,
                                    tufa_verlet_list **list)
{
    tufa_verlet_options settled = options ? *options : (tufa_verlet_options){.cutoff = 0};
    tf_frame frame;
    *list = nullptr;
    TF_TRY(tf_frame_make(particles, &settled.domain, settled.cutoff, &frame));
    TF_TRY(settle_skin(particles->context, &frame, &settled));
    tufa_verlet_list *made = tf_new(particles->context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    made->references = 1;
    made->info.options = settled;
    tufa_status status = tf_cell_list_open(&made->cells, particles, &frame, settled.cutoff + settled.skin);
    if (status == TUFA_OK)
        status = rebuild(made);
    if (status == TUFA_OK)
        *list = made;
    else
        tufa_verlet_list_destroy(made);
    return status;
}

void tufa_verlet_list_destroy(tufa_verlet_list *list)
{
    if (!list || --list->references > 0)
        return;
    tufa_context *context = list->cells.particles->context;
    tufa_memory_free(context, list->points.memory);
    tufa_memory_free(context, list->counts.memory);
    tufa_memory_free(context, list->starts.memory);
    tufa_memory_free(context, list->quads.memory);
    tufa_memory_free(context, list->alarm.memory);
    tf_cell_list_close(&list->cells);
    free(list);
}

tufa_verlet_list *tufa_verlet_list_retain(tufa_verlet_list *list)
{
    list->references++;
    return list;
}

tufa_particles *tufa_verlet_list_particles(const tufa_verlet_list *list)
{
    return list->cells.particles;
}

tufa_verlet_info tufa_verlet_list_describe(const tufa_verlet_list *list)
{
    return list->info;
}

tufa_status tufa_verlet_list_view(const tufa_verlet_list *list, tufa_verlet_view *view)
{
    const tufa_particles *particles = list->cells.particles;
    TF_TRY(tf_check_list_layout(particles, list->layout, "Verlet list"));
    *view = (tufa_verlet_view){list->cells.view.points, bundle_bits(particles->context), list->counts.memory,
                               list->starts.memory, list->quads.memory};
    view->points.points = list->points.memory;
    view->points.cutoff = list->info.options.cutoff;
    return TUFA_OK;
}
