// The fused sweep: several steps a pass, the only way past the memory's limit for one step. A tile with a
// halo streams through a run along the last axis. Each thread holds a patch of 4 x rows cells of the latest
// planes of every step in registers, and trades its rim with its neighbours: along x by shuffles, along y
// through shared memory. In 2D a plane is one row, and a tile one warp.
#include "sweeps/cell.cuh"

namespace tf
{

constexpr int steps = TF_STEPS, rows = TF_ROWS, threads_x = TF_THREADS_X, threads_y = TF_THREADS_Y;
constexpr int columns = 4, halo = TF_HALO, inputs = components + coefficients;
constexpr int stream_axis = dims - 1, row_reach = dims == 3 ? radius : 0, row_halo = dims == 3 ? halo : 0;
constexpr int depth = 2 * radius + 1;
constexpr int table_columns = TF_TABLE_COLUMNS, table_rows = TF_TABLE_ROWS, table_size = TF_TABLE_SIZE;
static_assert(steps * radius <= halo && row_reach <= rows && halo % rows == 0 && halo % columns == 0);
static_assert(32 % threads_x == 0, "a row of patches lies within one warp");

using Row = Vector<Lane, columns>;

struct Patch {
    Row of[inputs][rows];
};

// A star needs the rim of the middle plane only, which was published `radius` planes ago.
constexpr int rim_ring = is_box ? depth : radius + 1;

// By age, step, input, row and thread. In 2D there are none.
template <int reach> struct Rims {
    Row of[rim_ring][steps][inputs][2 * reach][threads_y][threads_x];
};
template <> struct Rims<0> {
    Row of[1][1][1][1][1][1];
};

struct Shared {
    Rims<row_reach> rims;
    Slot blocks[table_size]; // see the run_table element
};
static_assert(sizeof(Shared) <= TF_SHARED_BYTES);

// The patches around a plane with their rims. What the callback does not read is never materialised.
struct Window {
    Lane of[inputs][depth][rows + 2 * row_reach][columns + 2 * radius];
};

// Branching around missing cells costs more than stepping them. They borrow a present cell's values, so that
// the callback may index a table with them or iterate on them.
template <tufa_edges_ edges> struct WindowReader {
    static constexpr bool missing_reads_own = false;
    const Window &window;
    const Lane *stand_in;
    int row, column;

    static __device__ int32_t seen_at(const tufa_topology *topology, int axis, int32_t at)
    {
        return tf_coordinate_in_box(topology, axis, at);
    }
    __device__ Lane lane_at(int dx, int dy, int dz, int input) const
    {
        return window.of[input][radius + (dims == 3 ? dz : dy)][row_reach + row + (dims == 3 ? dy : 0)]
                        [radius + column + dx];
    }
    __device__ bool missing_at(int dx, int dy, int dz) const
    {
        return tufa_is_marker_(lane_at(dx, dy, dz, 0), edges);
    }
    __device__ int code_at(int dx, int dy, int dz) const
    {
        return tufa_code_of_(lane_at(dx, dy, dz, 0), edges);
    }
    __device__ Value value_at(int dx, int dy, int dz, int f) const
    {
        const bool borrows = dx == 0 && dy == 0 && dz == 0 && missing_at(0, 0, 0);
        return tufa_value_of_(borrows ? stand_in[f] : lane_at(dx, dy, dz, f));
    }
    __device__ Value coefficient_at(int dx, int dy, int dz, int c) const
    {
        return value_at(dx, dy, dz, components + c);
    }
};

// Where a patch lies in a field. Its rows are 8 cells apart in one word.
struct Site {
    static constexpr unsigned full = 0x0f0f0f0fu >> 8 * (4 - rows);
    unsigned bits; // the word's, from the patch's first cell on
    Slot first;

    __device__ bool is_whole() const
    {
        return bits << (32 - 8 * (rows - 1) - columns) == ~0u << (32 - 8 * (rows - 1) - columns) &&
               first % columns == 0;
    }
    // Calls visit(row, column, slot) for each active cell.
    template <class Visit> __device__ void for_each_cell(Visit visit) const
    {
#pragma unroll
        for (int row = 0; row < rows; row++) {
            Slot slot = first + __popc(bits & ((1u << 8 * row) - 1));
#pragma unroll
            for (int column = 0; column < columns; column++)
                if (bits >> (8 * row + column) & 1)
                    visit(row, column, slot++);
        }
    }
};

// One thread's walk through a run. `worst` says which missing cells the run can meet.
template <tufa_edges_ worst> struct Walk {
    const tf_pass &pass;
    const Arrays &arrays;
    const Params &params;
    const tufa_box &run;
    Shared &shared;
    int tx, ty;
    int32_t x, y; // of the patch; in 2D, y is not used
    const Slot *blocks;

    Patch history[steps][depth - 1]; // oldest first
    Lane stand_in[inputs];
    int ring = 0;
    bool broke = false, nonfinite = false;

    __device__ tufa_point position(int32_t plane, int row, int column) const
    {
        return {{x + column, dims == 3 ? y + row : plane, dims == 3 ? plane : 0}};
    }

    __device__ Site locate(int32_t plane) const
    {
        const int along = plane - run.lo[stream_axis] + edge(stream_axis);
        const int32_t *lo = pass.topology.box.lo;
        const int offset = tufa_block_offset(dims, x - lo[0], dims == 3 ? y - lo[1] : along, along);
        const Slot block = blocks[(unsigned)along / edge(stream_axis) * table_rows * table_columns];
        if (block >= 0)
            return {~0u, block + offset};
        const tufa_word word = load_word(pass.topology, (int32_t)(-2 - block), offset / 64);
        return {(unsigned)(word.mask >> offset % 64), (Slot)tufa_word_slot(word, offset % 64)};
    }

    __device__ Lane load_lane(int input, Slot slot) const
    {
        return tufa_lane_of_(input < components ? load_as<Stored>(arrays.in[input], slot)
                                                : load_coefficient(arrays, input - components, slot));
    }

    __device__ void load(Patch &patch, Site site) const
    {
        if (site.is_whole()) {
#pragma unroll
            for (int input = 0; input < inputs; input++)
#pragma unroll
                for (int row = 0; row < rows; row++) {
                    const Slot slot = site.first + 8 * row;
                    const auto values = input < components ? load_vector<columns>(arrays.in[input] + slot)
                                                           : Vector<Stored, columns>{};
#pragma unroll
                    for (int column = 0; column < columns; column++)
                        patch.of[input][row].at[column] = input < components
                                                              ? tufa_lane_of_(values.at[column])
                                                              : load_lane(input, slot + column);
                }
            return;
        }
#pragma unroll
        for (int i = 0; i < inputs * rows; i++)
            patch.of[i / rows][i % rows] = {{marker, marker, marker, marker}};
        site.for_each_cell([&](int row, int column, Slot slot) {
#pragma unroll
            for (int input = 0; input < inputs; input++)
                patch.of[input][row].at[column] = load_lane(input, slot);
        });
    }

    // Gives missing cells their codes, and returns whether the patch has any.
    __device__ bool mark(Patch &patch, Site site, int32_t plane) const
    {
        bool any = (site.bits & Site::full) != Site::full;
        if (worst == TUFA_EDGES_ANY_ && any) {
#pragma unroll
            for (int i = 0; i < rows * columns; i++) {
                const tufa_point at = position(plane, i / columns, i % columns);
                if (!(site.bits >> (i / columns * 8 + i % columns) & 1))
                    patch.of[0][i / columns].at[i % columns] =
                        marker + tf_absent_code(&pass, at.at[0], at.at[1], at.at[2]);
            }
        }
        if (has_regions)
            site.for_each_cell([&](int row, int column, Slot slot) {
                if (const int code = tf_region_code(&pass.boundaries, slot)) {
                    patch.of[0][row].at[column] = marker + code;
                    any = true;
                }
            });
        return any;
    }

    __device__ void store(const Patch &patch, Site site)
    {
        const auto stored = [&](int f, int row, int column) {
            const Stored value = static_cast<Stored>(tufa_value_of_(patch.of[f][row].at[column]));
            nonfinite |= is_nonfinite(value);
            return value;
        };
        if (site.is_whole() && !has_regions) {
#pragma unroll
            for (int i = 0; i < components * rows; i++) {
                const int f = i / rows, row = i % rows;
                *reinterpret_cast<Vector<Stored, columns> *>(arrays.out[f] + site.first + 8 * row) = {
                    {stored(f, row, 0), stored(f, row, 1), stored(f, row, 2), stored(f, row, 3)}};
            }
        } else if (site.bits & Site::full) {
            site.for_each_cell([&](int row, int column, Slot slot) {
#pragma unroll
                for (int f = 0; f < components; f++)
                    if (!has_regions || !tufa_is_marker_(patch.of[0][row].at[column], worst))
                        arrays.out[f][slot] = stored(f, row, column);
            });
        }
    }

    __device__ void publish(const Patch &patch, int step, int slot)
    {
#pragma unroll
        for (int input = 0; input < inputs; input++)
#pragma unroll
            for (int i = 0; i < 2 * row_reach; i++)
                shared.rims.of[slot][step][input][i][ty][tx] =
                    patch.of[input][i < row_reach ? i : rows - 2 * row_reach + i];
    }

    // Puts a patch, published `age` planes ago, into the window with as much of its rim as the shape needs.
    __device__ void widen(Window &window, const Patch &patch, int step, int age) const
    {
        const bool needs_rim = is_box || age == radius;
        const int slot = ring >= age ? ring - age : ring - age + rim_ring;
#pragma unroll
        for (int input = 0; input < inputs; input++) {
#pragma unroll
            for (int row = -row_reach; row < rows + row_reach; row++) {
                const bool is_own = row >= 0 && row < rows;
                if (!is_own && !needs_rim)
                    continue;
                const Row values =
                    is_own    ? patch.of[input][row]
                    : row < 0 ? shared.rims.of[slot][step][input][2 * row_reach + row][max(ty - 1, 0)][tx]
                              : shared.rims.of[slot][step][input][row - rows][min(ty + 1, threads_y - 1)][tx];
                Lane *lanes = window.of[input][depth - 1 - age][row_reach + row] + radius;
#pragma unroll
                for (int column = 0; column < columns; column++)
                    lanes[column] = values.at[column];
#pragma unroll
                for (int i = 0; i < (needs_rim && (is_own || is_box) ? radius : 0); i++) {
                    lanes[-1 - i] = __shfl_up_sync(~0u, values.at[columns - 1 - i], 1);
                    lanes[columns + i] = __shfl_down_sync(~0u, values.at[i], 1);
                }
            }
        }
    }

    template <tufa_edges_ edges>
    __device__ void step_patch(Patch &result, const Window &window, int step, int32_t plane)
    {
#pragma unroll
        for (int i = 0; i < rows * columns; i++) {
            const int row = i / columns, column = i % columns;
            Cell<WindowReader<edges>> cell{{window, stand_in, row, column}};
            update<edges>(cell, pass, params, position(plane, row, column), step);
            const bool missing = cell.missing_at(0, 0, 0);
            broke |= !missing && cell.state.fault.kind != TUFA_FAULT_NONE_;
#pragma unroll
            for (int input = 0; input < inputs; input++) {
                const bool stays = input >= components || (input == 0 && missing);
                result.of[input][row].at[column] =
                    stays ? cell.lane_at(0, 0, 0, input) : cell.state.next[input];
            }
        }
    }

    // Takes in the patch of a plane, and replaces it with the finished one from steps * radius planes back.
    template <tufa_edges_ edges> __device__ void advance(Patch &patch, int32_t plane)
    {
#pragma unroll
        for (int step = 0; step < steps; step++) {
            Window window;
            if (is_box && row_reach) {
                publish(patch, step, ring);
                __syncthreads();
            }
#pragma unroll
            for (int age = 0; age < depth; age++)
                widen(window, age ? history[step][depth - 1 - age] : patch, step, age);
            if (!is_box)
                publish(patch, step, ring);
#pragma unroll
            for (int i = 0; i < depth - 1; i++)
                history[step][i] = i < depth - 2 ? history[step][i + 1] : patch;
            step_patch<edges>(patch, window, step, plane - (step + 1) * radius);
        }
    }

    // What is computed before enough planes have come in is never used, but the callback should see real
    // values.
    __device__ void prime(const Patch &patch)
    {
#pragma unroll
        for (int input = 0; input < inputs; input++)
            stand_in[input] = load_lane(input, 0);
#pragma unroll
        for (int step = 0; step < steps; step++) {
#pragma unroll
            for (int i = 0; i < depth - 1; i++)
                history[step][i] = patch;
            for (int slot = 0; slot < rim_ring; slot++)
                publish(patch, step, slot);
        }
    }

    __device__ void go()
    {
        constexpr int lag = steps * radius;
        const bool owns = x >= run.lo[0] && x < run.hi[0] && (dims == 2 || (y >= run.lo[1] && y < run.hi[1]));
        const int32_t first = run.lo[stream_axis] - lag, last = run.hi[stream_axis] + lag - 1;

        // Values are requested one plane ahead, and where they lie two, to hide the memory's latency.
        Patch ahead;
        Site site = locate(first), next_site = locate(first + 1);
        load(ahead, site);
        prime(ahead);
        unsigned gaps = 0; // bit i: the tile has a missing cell in the plane that came i planes ago
        for (int32_t plane = first; plane <= last; plane++) {
            Patch patch = ahead;
            const bool has_gap = mark(patch, site, plane);
            site = next_site;
            load(ahead, site);
            next_site = locate(min(plane + 2, last));
            const Site finished = owns && plane >= first + 2 * lag ? locate(plane - lag) : Site{};
            gaps = gaps << 1 | (__syncthreads_or(has_gap) != 0);
            if (gaps & ((2u << (lag + radius)) - 1))
                advance<worst>(patch, plane);
            else
                advance<TUFA_EDGES_NONE_>(patch, plane);
            ring = ring + 1 < rim_ring ? ring + 1 : 0;
            store(patch, finished);
        }
        if (broke || nonfinite)
            fail(pass, broke ? TF_BROKE_DECLARATION : TF_WROTE_NONFINITE);
    }
};

extern "C" __global__ void __launch_bounds__(threads_x *threads_y, TF_RESIDENT)
    tufa_sweep(const __grid_constant__ tf_pass pass, const __grid_constant__ Arrays arrays,
               const __grid_constant__ Params params, const tufa_box *runs, const int64_t *tables)
{
    extern __shared__ __align__(32) char memory[];
    Shared &shared = *reinterpret_cast<Shared *>(memory);
    const bool stopped = follows_failure(pass);
    const tufa_box run = runs[blockIdx.x];
    tufa_box reached = run;
    for (int axis = 0; axis < dims; axis++) {
        reached.lo[axis] -= halo;
        reached.hi[axis] += halo;
    }
#pragma unroll
    for (int start = 0; start < table_size; start += threads_x * threads_y)
        if (const int i = start + threadIdx.x; i < table_size)
            shared.blocks[i] = (Slot)tables[(int64_t)blockIdx.x * table_size + i];
    __syncthreads();
    if (stopped)
        return;

    const int tx = threadIdx.x % threads_x, ty = threadIdx.x / threads_x;
    const int32_t x = reached.lo[0] + tx * columns, y = reached.lo[1] + ty * rows;
    const auto block_of = [&](int32_t at, int axis) {
        const int32_t lo = pass.topology.box.lo[axis];
        return ((at - lo) >> tufa_block_shift(dims, axis)) -
               ((reached.lo[axis] - lo) >> tufa_block_shift(dims, axis));
    };
    const Slot *blocks = shared.blocks + (dims == 3 ? block_of(y, 1) * table_columns : 0) + block_of(x, 0);
    if (has_regions || (has_special_cells && tf_reaches_special_face(&pass, &reached)))
        Walk<TUFA_EDGES_ANY_>{pass, arrays, params, run, shared, tx, ty, x, y, blocks}.go();
    else
        Walk<TUFA_EDGES_PLAIN_>{pass, arrays, params, run, shared, tx, ty, x, y, blocks}.go();
}

} // namespace tf
