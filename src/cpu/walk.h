/* A law's walk on the CPU: a thread takes a group, with far nodes or targets in its vector lanes. */
#ifndef TF_CPU_WALK_H
#define TF_CPU_WALK_H

/* These sums promise an accuracy, not their last bits. */
#ifndef __clang__
#pragma GCC optimize("fp-contract=fast")
#endif

#include "cpu/cpu.h"
#include "long_range/interact.h"

enum {
    BUNDLES = TF_GROUP_SIZE / LANES,
    STAGED_SOURCES = 256,
    QUEUED_NODES = 64,
};

typedef struct {
    frame f;
    int bundle_count, source_count, far_count;
    targets bundles[BUNDLES];
    lanes sums[BUNDLES][RESULTS], local[TERMS];
    point sources[STAGED_SOURCES + TUFA_MAX_LEAF_SIZE];
    int32_t far[QUEUED_NODES];
} walker;

/* If `is_own`, the sources are the targets, in order. */
TF_INLINE void add_sources(walker *w, bool is_own)
{
    for (int b = 0; b < w->bundle_count; b++) {
        const targets t = w->bundles[b];
        lanes sums[RESULTS] = {}, numbers = {};
        FOR_LANES (lane)
            numbers[lane] = (real)TF_MIN(b * LANES + lane, w->f.group.count - 1);
        for (int s = 0; s < w->source_count; s++) {
            const lanes is_self = -__builtin_convertvector(numbers == every_lane((real)s), lanes);
            add_source(&t, &w->sources[s], w->f.softening2, is_own, is_self, sums);
        }
        for (int r = 0; r < RESULTS; r++)
            w->sums[b][r] += sums[r];
    }
    w->source_count = 0;
}

static TF_CLONED void add_near_sources(walker *w)
{
    add_sources(w, false);
}

static TF_CLONED void add_far_nodes(const tf_walk_args *args, walker *w)
{
    for (int first = 0; first < w->far_count; first += LANES) {
        multipole nodes;
        FOR_LANES (lane)
            load_node(args, &w->f, w->far[TF_MIN(first + lane, w->far_count - 1)], lane, &nodes);
        for (int spare = w->far_count - first; spare < LANES; spare++)
            for (int k = 0; k < MOMENTS; k++)
                nodes.moments[k][spare] = 0;
        add_local(&nodes, nodes.offset, w->f.softening2, true, w->local);
    }
    w->far_count = 0;
}

static TF_CLONED void add_mid_node(const tf_walk_args *args, walker *w, int32_t index)
{
    multipole node;
    FOR_LANES (lane)
        load_node(args, &w->f, index, lane, &node);
    for (int b = 0; b < w->bundle_count; b++)
        add_mid(&w->bundles[b], &node, w->f.softening2, w->sums[b]);
}

TF_INLINE void start_walk(const tf_walk_args *args, int64_t group, walker *w)
{
    w->f = frame_of(args, group);
    w->source_count = w->f.group.count;
    w->bundle_count = (w->source_count + LANES - 1) / LANES;
    w->far_count = 0;
    memset(w->sums, 0, sizeof w->sums);
    memset(w->local, 0, sizeof w->local);
    for (int i = 0; i < w->source_count; i++)
        w->sources[i] = load_point(args, &w->f, w->f.group.start + i);
    for (int i = 0; i < w->bundle_count * LANES; i++)
        set_target(&w->bundles[i / LANES], i % LANES, &w->sources[TF_MIN(i, w->source_count - 1)]);
    add_sources(w, true);
}

TF_INLINE void walk(const tf_walk_args *args, walker *w)
{
    const frame f = w->f;
    for (int32_t index = 0; index != TF_NO_NODE;) {
        const tf_probe *node = &args->probes[index];
        const verdict way = judge(&f, node);
        if (way == FAR) {
            w->far[w->far_count++] = index;
            if (w->far_count == QUEUED_NODES)
                add_far_nodes(args, w);
        } else if (way == NEAR) {
            for (int i = 0; i < node->count; i++)
                w->sources[w->source_count + i] = load_source(args, &f, node->start + i);
            w->source_count += node->count;
            if (w->source_count >= STAGED_SOURCES)
                add_near_sources(w);
        } else if (way == MID) {
            add_mid_node(args, w, index);
        }
        index = way == OPEN ? tf_first_child(node->children) : node->next;
    }
    add_far_nodes(args, w);
    add_near_sources(w);
}

TF_INLINE void end_walk(const tf_walk_args *args, walker *w)
{
    real local[TERMS];
    for (int k = 0; k < TERMS; k++)
        local[k] = sum_of_lanes(w->local[k]);
    for (int b = 0; b < w->bundle_count; b++)
        add_far(&w->bundles[b], local, w->sums[b]);
    for (int i = 0; i < w->f.group.count; i++)
        for (int r = 0; r < RESULTS; r++)
            store_result(args, &w->f, i, r, w->sums[i / LANES][r][i % LANES]);
}

static TF_CLONED void walk_on_cpu(int64_t begin, int64_t end, const void *shared)
{
    const tf_walk_args args = *(const tf_walk_args *)shared;
    const unsigned before = tf_flush_subnormals(true);
    walker w;
    for (int64_t group = tf_divide_up(begin, TF_GROUP_ELEMENTS); group * TF_GROUP_ELEMENTS < end; group++) {
        start_walk(&args, group, &w);
        walk(&args, &w);
        end_walk(&args, &w);
    }
    tf_restore_subnormals(before);
}

#endif
