// Visits quads along their links. A thread takes 16 bytes of a row, and moves them whole and in place; a
// shift along x passes between threads. So only a row's two ends are written in parts, which the L2 cache is
// slow at.
#include "sweeps/pointwise.cuh"
#include "sweeps/quad_table.h"

namespace tf
{

constexpr int width = 16 / sizeof(Stored), bits = 8 * sizeof(Stored), length = 8 * TF_QUAD_BLOCKS;
constexpr int row_threads = length / width, quad_threads = 64 * row_threads;

// Values as words, which keeps halves in half the registers.
struct alignas(16) Run {
    uint32_t words[4];

    __device__ Stored get(int i) const
    {
        return from_word(words[i * bits / 32] >> i * bits % 32);
    }
    __device__ void set(int i, Stored value)
    {
        uint32_t &word = words[i * bits / 32];
        word = is_half ? __byte_perm(word, to_word(value), i % 2 ? 0x5410 : 0x3254) : to_word(value);
    }
    static __device__ Stored from_word(uint32_t word)
    {
        return is_half ? (Stored)(uint16_t)word : (Stored)__uint_as_float(word);
    }
    static __device__ uint32_t to_word(Stored value)
    {
        return is_half ? (uint32_t)value : __float_as_uint(value);
    }
};

// Gives each value the place of the one `toward` it. `end` enters at the row's end.
TUFA_INLINE Run shift(Run run, int toward, bool at_end, Stored end)
{
    const uint32_t next =
        toward > 0 ? __shfl_down_sync(~0u, run.words[0], 1) : __shfl_up_sync(~0u, run.words[3], 1);
    const uint32_t entering = at_end ? Run::to_word(end) << (toward > 0 ? 0 : 32 - bits) : next;
    Run shifted;
#pragma unroll
    for (int i = 0; i < 4; i++)
        shifted.words[i] = toward > 0
                               ? __funnelshift_rc(run.words[i], i < 3 ? run.words[i + 1] : entering, bits)
                               : __funnelshift_lc(i > 0 ? run.words[i - 1] : entering, run.words[i], bits);
    return shifted;
}

// Stores all but the first or the last value, in as few pieces as alignment allows.
TUFA_INLINE void store_but_one(Stored *to, Run run, bool but_first)
{
    uint32_t *words = reinterpret_cast<uint32_t *>(to);
    const int pair = but_first ? 2 : 0, single = but_first ? 1 : 2, half = but_first ? 1 : width - 2;
    *reinterpret_cast<uint2 *>(words + pair) = {run.words[pair], run.words[pair + 1]};
    words[single] = run.words[single];
    if (is_half)
        to[half] = run.get(half);
}

struct Row {
    const int64_t *table;
    int x, y, z; // of the thread's first cell in the quad

    __device__ Slot slot(int at, int dy, int dz) const
    {
        const int row = (y + dy + 8 >> 3) + 3 * (z + dz + 8 >> 3);
        return (Slot)load(table + row * TF_QUAD_COLUMNS + (at + 8 >> 3)) +
               tufa_block_offset(3, at, y + dy, z + dz);
    }
    __device__ Stored *address(const Arrays &arrays, int a, int at) const
    {
        return arrays.out[a] + slot(at, velocity(a, 1), velocity(a, 2));
    }
    __device__ bool is_end(int toward) const
    {
        return x == (toward > 0 ? length - width : 0);
    }
};

TUFA_INLINE Run gather(const Row &row, const Arrays &arrays, int a)
{
    const int toward = velocity(a, 0);
    const Run run = __builtin_bit_cast(
        Run, load_with_line(reinterpret_cast<const uint4 *>(row.address(arrays, a, row.x))));
    if (!toward)
        return run;
    const Stored end =
        row.is_end(toward) ? load_with_line(row.address(arrays, a, toward > 0 ? length : -1)) : 0;
    return shift(run, toward, row.is_end(toward), end);
}

TUFA_INLINE void scatter(const Row &row, const Arrays &arrays, int a, Run run)
{
    const int toward = velocity(a, 0);
    Stored *to = row.address(arrays, a, row.x);
    if (toward && row.is_end(toward))
        *row.address(arrays, a, toward > 0 ? length : -1) = run.get(toward > 0 ? width - 1 : 0);
    if (toward)
        run = shift(run, -toward, false, 0);
    if (toward && row.is_end(-toward))
        store_but_one(to, run, toward > 0);
    else
        *reinterpret_cast<uint4 *>(to) = __builtin_bit_cast(uint4, run);
}

TF_VISIT_KERNEL(const int64_t *tables)
{
    const int64_t thread = (int64_t)blockIdx.x * TF_TEAM + threadIdx.x;
    const int member = (unsigned)thread % quad_threads;
    const Row row = {tables + thread / quad_threads * TF_QUAD_TABLE_SIZE, member % row_threads * width,
                     member / row_threads % 8, member / row_threads / 8};
    Run runs[components];
#pragma unroll
    for (int a = 0; a < components; a++)
        runs[a] = gather(row, arrays, a);
#pragma unroll
    for (int i = 0; i < width; i++) {
        Stored stored[components];
#pragma unroll
        for (int a = 0; a < components; a++)
            stored[tufa_opposite(a)] = runs[a].get(i);
        update(stored, pass, arrays, params, row.slot(row.x, 0, 0) + i);
#pragma unroll
        for (int a = 0; a < components; a++)
            runs[a].set(i, stored[a]);
    }
#pragma unroll
    for (int a = 0; a < components; a++)
        scatter(row, arrays, a, runs[a]);
}

} // namespace tf
