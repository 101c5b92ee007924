/* Plans a lattice's links to boundaries and across seams. */
#include "lattice/links_elements.h"

static tufa_status list_cells(tufa_context *context, links_args *args)
{
    const int64_t words = (int64_t)args->terrain.topology.block_count * TUFA_BLOCK_WORDS;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, words, sizeof *args->marks, &args->marks));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, words, sizeof *args->starts, &args->starts));
    TF_TRY(TF_FOR_EACH(context, mark_linked_cells, words, args));
    TF_TRY(context->backend->scan(context, args->starts, words, &args->links.listed));
    TF_TRY(
        tf_allocate(context, TUFA_OWNER_SCRATCH, args->links.listed, sizeof *args->numbers, &args->numbers));
    return TF_FOR_EACH(context, list_linked_cells, words, args);
}

static tufa_status plan_swaps(tufa_context *context, links_args *args)
{
    tf_links *links = &args->links;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, links->listed, sizeof *args->swap_starts,
                       &args->swap_starts));
    TF_TRY(TF_FOR_EACH(context, count_link_swaps, links->listed, args));
    TF_TRY(context->backend->scan(context, args->swap_starts, links->listed, &links->swap_count));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, links->swap_count, sizeof *links->swaps, &links->swaps));
    return TF_FOR_EACH(context, place_link_swaps, links->listed, args);
}

static tufa_status describe(tufa_context *context, links_args *args)
{
    tf_links *links = &args->links;
    const int64_t entries = links->listed * args->terrain.velocities.count;
    const size_t pair_size = 2 * (size_t)tufa_type_size(args->real_type);
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, entries, sizeof *links->places, &links->places));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, entries, pair_size, &links->coefficients));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, entries, pair_size, &links->passed));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, links->listed, sizeof *args->cells, &args->cells));
    return TF_FOR_EACH(context, describe_links, links->listed, args);
}

/* Replaces each link's end by its value, and refuses any boundary that has no link. */
static tufa_status ask_values(tufa_context *context, const links_args *args,
                              const tufa_lattice_options *options, const tufa_point *cells, char *entry)
{
    const tufa_type type = args->real_type;
    bool has_links[TUFA_MAX_LATTICE_BOUNDARIES] = {false};
    for (int q = 0; q < args->terrain.velocities.count; q++) {
        for (int64_t i = 0; i < args->links.listed; i++, entry += tufa_type_size(type)) {
            const tufa_link link = {cells[i], q,
                                    tufa_link_unpack_((int)tufa_value_load(entry, type)).boundary};
            const bool has_value = link.boundary != TUFA_NO_BOUNDARY && options->link_value;
            tufa_value_store(entry, type,
                             has_value ? options->link_value(&link, options->link_value_user) : 0);
            if (link.boundary != TUFA_NO_BOUNDARY)
                has_links[link.boundary] = true;
        }
    }
    for (int boundary = 0; boundary < options->boundary_count; boundary++)
        if (!has_links[boundary])
            return TF_FAIL(
                context, TUFA_INVALID,
                "boundary %d (counting from 0) matches no cell: no cell that is stepped lies next to it",
                boundary);
    return TUFA_OK;
}

static tufa_status set_values(tufa_context *context, const links_args *args,
                              const tufa_lattice_options *options)
{
    const tf_links *links = &args->links;
    const size_t cell_bytes = (size_t)links->listed * sizeof *args->cells;
    const size_t bytes =
        (size_t)links->listed * args->terrain.velocities.count * tufa_type_size(args->real_type);
    char *entries = nullptr;
    TF_TRY(tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, 1, bytes + cell_bytes, &entries));
    tufa_point *cells = (tufa_point *)(entries + bytes);
    tufa_status status = tufa_memory_copy(context, entries, links->coefficients, bytes);
    if (status == TUFA_OK)
        status = tufa_memory_copy(context, cells, args->cells, cell_bytes);
    if (status == TUFA_OK)
        status = ask_values(context, args, options, cells, entries);
    if (status == TUFA_OK)
        status = tufa_memory_copy(context, links->coefficients + bytes, entries, bytes);
    tufa_memory_free(context, entries);
    return status;
}

static tufa_status plan(tufa_context *context, links_args *args, const tufa_lattice_options *options)
{
    TF_TRY(list_cells(context, args));
    TF_TRY(plan_swaps(context, args));
    if (!options->boundary_count) {
        args->links.listed = 0;
        return TUFA_OK;
    }
    TF_TRY(describe(context, args));
    return set_values(context, args, options);
}

tufa_status tf_lattice_find_links(tufa_lattice *lattice, const tf_place_table *places,
                                  const tufa_lattice_options *options)
{
    tufa_context *context = lattice->context;
    if (!options->boundary_count && !lattice->grid->image_count)
        return TUFA_OK;
    links_args args = {.terrain = {lattice->grid->topology, lattice->velocities, *places, lattice->stepped},
                       .surroundings = lattice->surroundings,
                       .real_type = tf_real_type_of(options->type)};
    const tufa_status status = plan(context, &args, options);
    lattice->links = args.links;
    void *const scratch[] = {args.marks, args.starts, args.numbers, args.swap_starts, args.cells};
    for (size_t i = 0; i < sizeof scratch / sizeof *scratch; i++)
        tufa_memory_free(context, scratch[i]);
    return status;
}
