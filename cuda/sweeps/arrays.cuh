// How every GPU kernel sees the problem and its arrays. Kernels are compiled at run time after the callback's
// own file, with the problem given as TF_ macros (see program.c), so that all of it folds into the callback.
#include <tufa/half.h>

#undef TUFA_TYPED
#if TF_WIDE
#define TUFA_TYPED(name) name##_wide
#else
#define TUFA_TYPED(name) name##_narrow
#endif

namespace tf
{

using Value = tufa_value;
using Stored = TF_STORED;
using Slot = TF_SLOT;
using Params = TF_PARAMS;
static_assert(sizeof(Params) == TF_PARAMS_SIZE,
              "the parameters have another size on the GPU than on the CPU");

constexpr int dims = TF_DIMS, radius = TF_RADIUS;
constexpr int components = TF_COMPONENTS, coefficients = TF_COEFFICIENTS;
constexpr bool is_box = TF_SHAPE == TUFA_BOX;

constexpr int reach(int axis)
{
    return axis < dims ? radius : 0;
}

constexpr int edge(int axis)
{
    return axis >= dims ? 1 : dims == 3 ? 8 : dims == 2 ? 32 >> axis : TUFA_BLOCK_CELLS;
}

// The layout of tf_operands.arrays.
struct Arrays {
    const Stored *in[components];
    Stored *out[components];
    const void *coefficient[coefficients ? coefficients : 1];
};

// Consecutive values that move in one instruction.
template <class T, int count> struct alignas(sizeof(T) * count) Vector {
    T at[count];
};

// Reads memory that the pass does not write. Plain loads of a vector are split into its values, and __ldg is
// volatile; these stay whole, and repeated or unused ones go away.
template <class T> TUFA_INLINE T load(const T *address)
{
    union {
        T value;
        uint32_t words[sizeof(T) < 4 ? 1 : sizeof(T) / 4];
    } loaded;
    uint32_t *w = loaded.words;
    if constexpr (sizeof(T) == 1)
        asm("ld.global.nc.u8 %0, [%1];" : "=r"(w[0]) : "l"(address));
    else if constexpr (sizeof(T) == 2)
        asm("ld.global.nc.u16 %0, [%1];" : "=r"(w[0]) : "l"(address));
    else if constexpr (sizeof(T) == 4)
        asm("ld.global.nc.u32 %0, [%1];" : "=r"(w[0]) : "l"(address));
    else if constexpr (sizeof(T) == 8)
        asm("ld.global.nc.v2.u32 {%0, %1}, [%2];" : "=r"(w[0]), "=r"(w[1]) : "l"(address));
    else
#pragma unroll
        for (int i = 0; i < sizeof(T) / 4; i += 4)
            asm("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
                : "=r"(w[i]), "=r"(w[i + 1]), "=r"(w[i + 2]), "=r"(w[i + 3])
                : "l"(reinterpret_cast<const uint32_t *>(address) + i));
    return loaded.value;
}

template <int count> TUFA_INLINE Vector<Stored, count> load_vector(const Stored *address)
{
    return load(reinterpret_cast<const Vector<Stored, count> *>(address));
}

// An address takes one instruction from an unsigned slot, and three from a signed one.
TUFA_INLINE auto as_unsigned(Slot slot)
{
    if constexpr (sizeof slot == 4)
        return (uint32_t)slot;
    else
        return (uint64_t)slot;
}

// Value `within` of the vector of `count` that starts at a slot.
template <class T, int count = 1> TUFA_INLINE T load_within(const void *array, Slot slot, int within = 0)
{
    const T *first = static_cast<const T *>(array) + as_unsigned(slot);
    return load(reinterpret_cast<const Vector<T, count> *>(first)).at[within];
}

template <class T> TUFA_INLINE Value load_as(const void *array, Slot slot)
{
    return static_cast<Value>(load_within<T>(array, slot));
}

template <int count = 1>
TUFA_INLINE Value load_coefficient(const Arrays &arrays, int c, Slot slot, int within = 0)
{
    constexpr tufa_type types[] = {TF_COEFFICIENT_TYPES};
    const void *array = arrays.coefficient[c];
    switch (types[c]) {
    case TUFA_F32: return static_cast<Value>(load_within<float, count>(array, slot, within));
    case TUFA_F64: return static_cast<Value>(load_within<double, count>(array, slot, within));
    case TUFA_F16: return tufa_half_to_float(load_within<uint16_t, count>(array, slot, within));
    case TUFA_I32: return static_cast<Value>(load_within<int32_t, count>(array, slot, within));
    default: return static_cast<Value>(load_within<uint8_t, count>(array, slot, within));
    }
}

TUFA_INLINE tufa_word load_word(const tufa_topology &topology, int32_t block, int number)
{
    return block < 0 ? tufa_word{0, 0} : load(topology.words + (int64_t)block * TUFA_BLOCK_WORDS + number);
}

} // namespace tf
