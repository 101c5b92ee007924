#include "solve/multigrid.h"

#include "solve/multigrid_elements.h"

/* Constants over aggregates are about twice too stiff, so their correction is boosted. That stays positive
 * definite only if the coarse level is solved exactly, or cycled twice. */
constexpr float boost = 1.7F;
/* On a GPU, a visit to even the smallest level takes as long as this many nodes of the first. So at first
 * a cycle affords each level one visit for each such share, though at least this many. */
constexpr double nodes_a_visit = 2.5e5;
constexpr double least_visits = 32;

tufa_status tf_level_allocate(tufa_context *context, tufa_owner owner, int32_t end, size_t size, void *array)
{
    TF_TRY(tf_allocate(context, owner, end, size, array));
    return context->backend->fill(context, *(void **)array, 0, TF_GHOSTS * size);
}

static tufa_status allocate_vectors(tufa_context *context, tf_level *level)
{
    TF_TRY(tf_level_allocate(context, TUFA_OWNER_SOLVER, level->end, sizeof *level->b, &level->b));
    TF_TRY(tf_level_allocate(context, TUFA_OWNER_SOLVER, level->end, sizeof *level->z, &level->z));
    level->y = level->z;
    return level->bipartite
               ? TUFA_OK
               : tf_level_allocate(context, TUFA_OWNER_SOLVER, level->end, sizeof *level->y, &level->y);
}

tufa_status tf_multigrid_build(tf_multigrid *multigrid, tf_level_geometry *geometry)
{
    tufa_context *context = multigrid->context;
    tf_level *level = multigrid->levels;
    for (; tf_level_size(level) > TF_COARSEST_NODES; level++) {
        /* Once the box is one cell, each level at most has half the nodes of the one before. */
        if (multigrid->count++ == TF_MOST_LEVELS - 1)
            return TF_FAIL(context, TUFA_UNSUPPORTED, "the grid does not coarsen in %d levels",
                           TF_MOST_LEVELS);
        TF_TRY(tf_level_coarsen(context, level, geometry, level + 1));
    }
    tufa_memory_free(context, geometry->cells);
    geometry->cells = nullptr;
    for (int i = 0; i < multigrid->count; i++)
        TF_TRY(allocate_vectors(context, &multigrid->levels[i]));
    const int64_t size = tf_level_size(level);
    return tf_allocate(context, TUFA_OWNER_SOLVER, size * size, sizeof *multigrid->inverse,
                       &multigrid->inverse);
}

void tf_multigrid_free(tf_multigrid *multigrid)
{
    for (const tf_level *level = multigrid->levels; level < multigrid->levels + multigrid->count; level++) {
        void *const arrays[] = {level->rows,
                                level->links,
                                level->weights,
                                level->sinks,
                                level->masses,
                                level->parents,
                                level->child_rows,
                                level->children,
                                level->b,
                                level->z,
                                level->y == level->z ? nullptr : level->y};
        for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
            tufa_memory_free(multigrid->context, arrays[i]);
    }
    tufa_memory_free(multigrid->context, multigrid->inverse);
}

tufa_status tf_multigrid_shift(tf_multigrid *multigrid, double shift)
{
    if (multigrid->has_inverse && multigrid->levels[0].shift == shift)
        return TUFA_OK;
    multigrid->has_inverse = false;
    for (int i = 0; i < multigrid->count; i++)
        multigrid->levels[i].shift = shift;
    TF_TRY(tf_level_invert(multigrid->context, &multigrid->levels[multigrid->count - 1], multigrid->inverse));
    multigrid->has_inverse = true;
    return TUFA_OK;
}

bool tf_multigrid_plan(tf_multigrid *multigrid, double effort)
{
    const double size = tf_level_size(multigrid->levels);
    const double affordable = effort * TF_MAX(size / nodes_a_visit, least_visits);
    double visits = 1;
    bool changed = false;
    for (int i = 0; i + 2 < multigrid->count; i++) {
        /* No level may take more work than the first. */
        const bool twice =
            2 * visits <= affordable && 2 * visits * tf_level_size(&multigrid->levels[i + 1]) <= size;
        changed |= twice != multigrid->twice[i];
        multigrid->twice[i] = twice;
        visits *= twice ? 2 : 1;
    }
    return changed;
}

/* One Gauss-Seidel sweep, a colour at a time. Within a colour it reads old values, so it is free of races. */
static tufa_status smooth(tufa_context *context, const tf_level *level, bool black_first)
{
    const float *from = black_first ? level->y : level->z;
    relax_args args = {*level, 0, from, from, black_first ? level->z : level->y};
    for (int turn = 0; turn < 2; turn++) {
        const bool black = black_first != turn;
        args.first = black ? level->black : TF_GHOSTS;
        TF_TRY(TF_FOR_EACH(context, relax_node, (black ? level->end : level->black) - args.first, &args));
        *(black ? &args.black : &args.red) = args.to;
    }
    return TUFA_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as there are levels
static tufa_status cycle(const tf_multigrid *multigrid, const tf_level *level)
{
    tufa_context *context = multigrid->context;
    const tf_level *coarsest = &multigrid->levels[multigrid->count - 1], *coarse = level + 1;
    if (level == coarsest)
        return TF_FOR_EACH(context, apply_inverse, tf_level_size(level),
                           &((invert_args){*level, multigrid->inverse}));

    const bool twice = multigrid->twice[level - multigrid->levels];
    const transfer_level_args args = {*level, *coarse, twice || coarse == coarsest ? boost : 1};
    TF_TRY(smooth(context, level, false));
    if (!level->bipartite)
        TF_TRY(TF_FOR_EACH(context, store_residual, tf_level_size(level), &args));
    TF_TRY(TF_FOR_EACH(context, restrict_residual, tf_level_size(coarse), &args));
    for (int turn = 0; turn <= twice; turn++)
        TF_TRY(cycle(multigrid, coarse));
    TF_TRY(TF_FOR_EACH(context, add_correction, tf_level_restricted(level) - TF_GHOSTS, &args));
    return smooth(context, level, true);
}

tufa_status tf_multigrid_cycle(tf_multigrid *multigrid)
{
    return cycle(multigrid, multigrid->levels);
}
