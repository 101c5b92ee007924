// A law's walk on the GPU: a warp takes a group. Its lanes judge up to 32 nodes at once and queue them by
// verdict, and each queue is worked off when it is long enough to keep every lane busy.
#ifndef TF_CUDA_WALK_CUH
#define TF_CUDA_WALK_CUH

#include "long_range/interact.h"

namespace
{

constexpr int warp = TF_GROUP_ELEMENTS;
constexpr unsigned all_lanes = ~0u;

// Over targets, the warp is `phases` rows of `row` lanes. The rows take turns at the sources.
constexpr int row = 8, phases = warp / row;
constexpr int unrolled_sources = TF_DIPOLES || TF_WIDE ? 2 : 4, source_step = phases * unrolled_sources;
constexpr int staged_sources = TF_DIPOLES ? 128 : 256;

// Taking one run of siblings at a time, a walk adds at most 7 runs to its stack for each level. It takes
// several only while that much room would remain, and the far queue has the rest of their array.
constexpr int shared_entries = 1024, roomy_stack = shared_entries - 7 * TUFA_MAX_TREE_LEVELS - 4 * warp;

#if TF_DIPOLES
using Staged = point;
#else
struct Staged {
    quad at;
};
#endif

struct Walker {
    point own[TF_GROUP_SIZE];
    Staged sources[staged_sources];
    real sums[RESULTS][TF_GROUP_SIZE], local[TERMS];
    uint32_t entries[shared_entries]; // the stack from the front, and the far queue from the back
    int32_t mid[2 * warp], near_starts[2 * warp];
    uint8_t near_counts[2 * warp];
};

TF_INLINE int lane_number()
{
    return threadIdx.x;
}

TF_INLINE point whole(const point &source)
{
    return source;
}

#if TF_DIPOLES
TF_INLINE Staged to_stage(const point &source)
{
    return source;
}
#else
TF_INLINE point whole(const Staged &source)
{
    return {source.at, {}};
}

TF_INLINE Staged to_stage(const point &source)
{
    return {source.at};
}
#endif

// Lanes past the last target repeat it.
TF_INLINE int target_of(const frame &f, int first)
{
    return min(first + lane_number() % row, f.group.count - 1);
}

TF_INLINE targets load_target(const Walker &w, int target)
{
    targets t;
    const point own = w.own[target];
    set_target(&t, 0, &own);
    return t;
}

// Adds the rows' sums for targets `first` and on. Each exchange halves what a lane is left with.
TF_INLINE void add_rows(Walker &w, int first, const real (&sums)[RESULTS])
{
    const int lane = lane_number(), upper = lane / (2 * row);
    constexpr int half = RESULTS / 2;
#pragma unroll
    for (int r = 0; r < half; r++) {
        real sum = (upper ? sums[half + r] : sums[r]) +
                   __shfl_xor_sync(all_lanes, upper ? sums[r] : sums[half + r], 2 * row);
        sum += __shfl_xor_sync(all_lanes, sum, row);
        if (!(lane & row))
            w.sums[upper * half + r][first + lane % row] += sum;
    }
}

// `rows` rows of targets share each load of a source. `count` is a multiple of source_step.
template <int rows, bool is_own, class Source>
TF_INLINE void add_to_rows(Walker &w, const frame &f, int first, const Source *sources, int count)
{
    targets t[rows];
    real sums[rows][RESULTS] = {};
#pragma unroll
    for (int r = 0; r < rows; r++)
        t[r] = load_target(w, target_of(f, first + r * row));
#pragma unroll 1
    for (int next = lane_number() / row; next < count; next += source_step) {
#pragma unroll
        for (int u = 0; u < unrolled_sources; u++) {
            const int s = next + u * phases;
            const point source = whole(sources[s]);
#pragma unroll
            for (int r = 0; r < rows; r++)
                add_source(&t[r], &source, f.softening2, is_own, s == target_of(f, first + r * row), sums[r]);
        }
    }
#pragma unroll
    for (int r = 0; r < rows; r++)
        add_rows(w, first + r * row, sums[r]);
}

TF_INLINE int padded(int sources)
{
    return (sources + source_step - 1) / source_step * source_step;
}

TF_INLINE void add_staged(Walker &w, const frame &f, int count)
{
    int first = 0;
#pragma unroll 1
    for (; first + row < f.group.count; first += 2 * row)
        add_to_rows<2, false>(w, f, first, w.sources, count);
    if (first < f.group.count)
        add_to_rows<1, false>(w, f, first, w.sources, count);
}

// Works off the leaves from `first` on, at most one for each lane.
TF_INLINE void add_near_leaves(const tf_walk_args &args, Walker &w, const frame &f, int first, int count)
{
    const int lane = lane_number(), size = lane < count ? w.near_counts[first + lane] : 0;
    int end = size;
#pragma unroll
    for (int step = 1; step < warp; step *= 2) {
        const int before = __shfl_up_sync(all_lanes, end, step);
        end += lane >= step ? before : 0;
    }
    const int to_body = lane < count ? w.near_starts[first + lane] - (end - size) : 0;
    const int total = __shfl_sync(all_lanes, end, warp - 1);
#pragma unroll 1
    for (int done = 0; done < total; done += staged_sources) {
        const int staged = padded(min(total - done, staged_sources));
#pragma unroll 4
        for (int s = lane; s - lane < staged; s += warp) {
            const int source = min(done + s, total - 1);
            int leaf = 0;
#pragma unroll
            for (int step = warp / 2; step; step /= 2)
                leaf += __shfl_sync(all_lanes, end, leaf + step - 1) <= source ? step : 0;
            const int body = source + __shfl_sync(all_lanes, to_body, leaf);
            w.sources[s] = to_stage(load_source(&args, &f, done + s < total ? body : f.group.start));
        }
        __syncwarp();
        add_staged(w, f, staged);
        __syncwarp();
    }
}

// Lanes that have no node take the first one without its strength.
TF_INLINE multipole load_queued(const tf_walk_args &args, const frame &f, const int32_t *nodes, int index,
                                int count)
{
    multipole node;
    load_node(&args, &f, nodes[index < count ? index : 0], 0, &node);
    if (index >= count) {
        node.radius = 0;
        FOR_TERMS (k, LOWEST, LOWEST)
            node.moments[k] = 0;
    }
    return node;
}

TF_INLINE void add_mid_nodes(const tf_walk_args &args, Walker &w, const frame &f, int count)
{
#pragma unroll 1
    for (int next = 0; next < count; next += phases) {
        const multipole node = load_queued(args, f, w.mid, next + lane_number() / row, count);
#pragma unroll 1
        for (int first = 0; first < f.group.count; first += row) {
            const targets t = load_target(w, target_of(f, first));
            real sums[RESULTS] = {};
            add_mid(&t, &node, f.softening2, sums);
            add_rows(w, first, sums);
        }
    }
}

// Leaves lane l with the warp's sums of terms l, l + 32 and so on, in terms[0], terms[32]...
template <int count> TF_INLINE void sum_across_lanes(real (&terms)[count])
{
#pragma unroll
    for (int step = warp / 2; step; step /= 2) {
        const bool upper = lane_number() & step;
#pragma unroll
        for (int k = 0; k < count; k++) {
            if (k % warp < step)
                terms[k] = (upper ? terms[k + step] : terms[k]) +
                           __shfl_xor_sync(all_lanes, upper ? terms[k] : terms[k + step], step);
        }
    }
}

TF_INLINE void add_far_nodes(const tf_walk_args &args, Walker &w, const frame &f, int count)
{
    const int32_t *nodes = reinterpret_cast<const int32_t *>(w.entries + shared_entries - count);
    real local[(TERMS + warp - 1) / warp * warp] = {};
#pragma unroll 1
    for (int next = 0; next < count; next += warp) {
        const multipole node = load_queued(args, f, nodes, next + lane_number(), count);
        add_local(&node, node.offset, f.softening2, true, local);
    }
    sum_across_lanes(local);
#pragma unroll
    for (int k = 0; k < TERMS; k += warp)
        if (k + lane_number() < TERMS)
            w.local[k + lane_number()] += local[k];
}

TF_INLINE void start_walk(const tf_walk_args &args, Walker &w, const frame &f)
{
#pragma unroll
    for (int first = 0; first < TF_GROUP_SIZE; first += warp) {
        const int i = first + lane_number();
        w.own[i] = i < f.group.count ? load_point(&args, &f, f.group.start + i) : inert_point();
        for (int r = 0; r < RESULTS; r++)
            w.sums[r][i] = 0;
    }
#pragma unroll 1
    for (int k = lane_number(); k < TERMS; k += warp)
        w.local[k] = 0;
    if (lane_number() == 0)
        w.entries[0] = 0; // a run of one node, the root
    __syncwarp();
#pragma unroll 1
    for (int first = 0; first < f.group.count; first += row)
        add_to_rows<1, true>(w, f, first, w.own, padded(f.group.count));
}

// The position in a queue for each lane that `joins` it.
TF_INLINE int join(int &length, bool joins)
{
    const unsigned joining = __ballot_sync(all_lanes, joins);
    const int position = length + __popc(joining & ((1u << lane_number()) - 1));
    length += __popc(joining);
    return position;
}

// Every round takes a run off the stack for good, so there are fewer rounds than nodes.
TF_INLINE void walk(const tf_walk_args &args, Walker &w, const frame &f)
{
    const int lane = lane_number();
    for (int stacked = 1, far = 0, mid = 0, near = 0; stacked;) {
        const int runs = stacked <= roomy_stack ? min(stacked, phases) : 1;
        stacked -= runs;
        const uint32_t run = w.entries[stacked + min(lane / row, runs - 1)];
        const bool has_node = lane / row < runs && lane % row < tf_child_count(run);
        const int32_t index = tf_first_child(run) + (has_node ? lane % row : 0);
        const tf_probe node = args.probes[index];
        const verdict way = has_node ? judge(&f, &node) : SKIP;
        __syncwarp();

        const int in_stack = join(stacked, way == OPEN), in_far = join(far, way == FAR);
        const int in_mid = join(mid, way == MID), in_near = join(near, way == NEAR);
        if (way == OPEN || way == FAR)
            w.entries[way == OPEN ? in_stack : shared_entries - 1 - in_far] =
                way == OPEN ? node.children : index;
        if (way == MID)
            w.mid[in_mid] = index;
        if (way == NEAR) {
            w.near_starts[in_near] = node.start;
            w.near_counts[in_near] = (uint8_t)node.count;
        }
        __syncwarp();

        if (far && (!stacked || stacked + far + warp > shared_entries)) {
            add_far_nodes(args, w, f, far);
            far = 0;
        }
        if (mid >= warp || !stacked) {
            add_mid_nodes(args, w, f, mid);
            mid = 0;
        }
#pragma unroll 1
        while (near >= (stacked ? warp : 1)) {
            const int taken = min(near, warp);
            near -= taken;
            add_near_leaves(args, w, f, near, taken);
        }
        __syncwarp();
    }
}

TF_INLINE void end_walk(const tf_walk_args &args, const Walker &w, const frame &f)
{
#pragma unroll 1
    for (int i = lane_number(); i < f.group.count; i += warp) {
        const targets t = load_target(w, i);
        real sums[RESULTS];
#pragma unroll
        for (int r = 0; r < RESULTS; r++)
            sums[r] = w.sums[r][i];
        add_far(&t, w.local, sums);
#pragma unroll
        for (int r = 0; r < RESULTS; r++)
            store_result(&args, &f, i, r, sums[r]);
    }
}

// Any more warps on a multiprocessor, and the far loop would spill.
constexpr int resident_warps = TF_WIDE ? 8 : 12;

__global__ void __launch_bounds__(warp, resident_warps) walk_kernel(const __grid_constant__ tf_walk_args args)
{
    __shared__ Walker w;
    const frame f = frame_of(&args, blockIdx.x);
    start_walk(args, w, f);
    walk(args, w, f);
    end_walk(args, w, f);
}

} // namespace

extern "C" void WALK_ON_CUDA(int64_t count, const void *args)
{
    walk_kernel<<<(unsigned)(count / warp), warp>>>(*static_cast<const tf_walk_args *>(args));
}

#endif
