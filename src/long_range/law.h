/* Defines the tf_law tf_<TF_LAW>, for a file that has set TF_LAW, TF_DIPOLES and TF_WIDE. nvcc builds
 * that file too. */
#define JOINED_(a, b, c) a##b##c
#define JOINED(a, b, c) JOINED_(a, b, c)
#define LAW_ELEMENT(name, args_type) TF_ELEMENT(name, args_type)
#define WALK_ON_CUDA JOINED(tf_, TF_LAW, _walk_on_cuda)

#ifdef __CUDACC__
#include "walk.cuh"
#else
#include "cpu/walk.h"
#endif

/* Part `index` of a node, a particle or a child, in units of the node's radius. */
TF_INLINE void load_part(const tf_walk_args *args, const frame *f, const tf_probe *node, bool is_leaf,
                         int index, int lane, multipole *into)
{
    if (!is_leaf) {
        load_node(args, f, tf_first_child(node->children) + index, lane, into);
        return;
    }
    const point particle = load_point(args, f, node->start + index);
    LANE(into->moments[0], lane) = particle.at.at[3];
    FOR_AXES (axis) {
        LANE(into->offset[axis], lane) = particle.at.at[axis];
#if TF_DIPOLES
        LANE(into->moments[1 + axis], lane) = particle.dipole.at[axis];
#endif
    }
}

TF_INLINE void add_parts(const tf_walk_args *args, const tf_probe *node, bool is_leaf, lanes moments[MOMENTS])
{
    const real per_radius = node->radius > 0 ? 1 / (real)node->radius : 0;
    frame f = {.per_unit = per_radius / args->root_radius, .root_radius = per_radius};
    FOR_AXES (axis)
        f.group.center[axis] = node->center[axis];
    const int parts = is_leaf ? node->count : tf_child_count(node->children);
    for (int first = 0; first < parts; first += LANES) {
        multipole part;
        memset(&part, 0, sizeof part);
        for (int lane = 0; lane < LANES && first + lane < parts; lane++)
            load_part(args, &f, node, is_leaf, first + lane, lane, &part);
        add_shifted(&part, is_leaf ? LOWEST : MOMENT_ORDER, moments);
    }
}

LAW_ELEMENT(JOINED(find_, TF_LAW, _moments), tf_walk_args)
{
    const int64_t index = args->tier.first + i;
    const tf_probe node = args->probes[index];
    if ((node.children == 0) != args->tier.leaves)
        return;
    lanes moments[4 * MOMENT_QUADS];
    memset(moments, 0, sizeof moments);
    if (args->tier.leaves)
        add_parts(args, &node, true, moments);
    else
        add_parts(args, &node, false, moments);
    UNROLLED
    for (int q = 0; q < MOMENT_QUADS; q++) {
        quad four;
        UNROLLED
        for (int k = 0; k < 4; k++)
            four.at[k] = sum_of_lanes(moments[4 * q + k]);
        ((quad *)args->moments)[q * args->node_count + index] = four;
    }
}

#ifndef __CUDACC__
#ifdef TF_HAVE_CUDA
void WALK_ON_CUDA(int64_t count, const void *args);
#else
#undef WALK_ON_CUDA
#define WALK_ON_CUDA nullptr
#endif

const tf_law JOINED(tf_, TF_LAW, ) = {.is_wide = TF_WIDE,
                                      .order = TF_ORDER,
                                      .results = RESULTS,
                                      .moment_bytes = MOMENT_QUADS * sizeof(quad),
                                      .find_moments = JOINED(find_, TF_LAW, _moments_for_each),
                                      .walk = {walk_on_cpu, WALK_ON_CUDA}};
#endif
