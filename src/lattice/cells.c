#include "lattice/cells_elements.h"

tufa_status tf_lattice_find_cells(tufa_lattice *lattice, const tf_place_table *places)
{
    tufa_context *context = lattice->context;
    const tufa_topology *topology = &lattice->grid->topology;
    const int64_t blocks = topology->block_count, words = topology->slot_count / 64;
    lattice->has_idle_cells = places->labels || lattice->grid->image_count;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, words, sizeof *lattice->stepped, &lattice->stepped));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, blocks, 1, &lattice->surroundings));
    TF_TRY(context->backend->fill(context, lattice->stepped, 0, (size_t)words * sizeof *lattice->stepped));

    cells_args args = {*topology, *places, lattice->stepped, nullptr, lattice->surroundings};
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, blocks, 1, &args.contents));
    tufa_status status = TF_FOR_EACH(context, mark_stepped_cells, blocks, &args);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, survey_surroundings, blocks, &args);
    tufa_memory_free(context, args.contents);
    return status;
}
