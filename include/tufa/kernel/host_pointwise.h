/* TUFA_POINTWISE as the host compiler sees it: a loop over a batch for each precision and instruction set. */
#ifndef TUFA_KERNEL_HOST_POINTWISE_H
#define TUFA_KERNEL_HOST_POINTWISE_H

#include <tufa/kernel/host.h>

/* Copies of the pointers and the parameters cannot alias the output. A sum is finite only if its terms are.
 * Value 0 is stored last, since a collision tends to find it last.
 */
#define TUFA_DEFINE_BATCH_(name, params_type, precision, simd, target)                                   \
    TUFA_SCHEDULED_ target bool name##_##precision##_##simd##_(const tufa_batch_ *batch)                 \
    {                                                                                                    \
        typedef tufa_value_##precision real;                                                             \
        const params_type params = *(const params_type *)batch->params;                                  \
        const int components = name##_spec_.components, given = name##_spec_.coefficients;               \
        const int64_t step = batch->step;                                                                \
        const ptrdiff_t count = (ptrdiff_t)batch->units * TUFA_BATCH_UNIT_;                              \
        const real *in[TUFA_MAX_COMPONENTS], *given_in[TUFA_MAX_COMPONENTS];                             \
        real *out[TUFA_MAX_COMPONENTS];                                                                  \
        TUFA_UNROLL_                                                                                     \
        for (int f = 0; f < components; f++) {                                                           \
            in[f] = (const real *)batch->in[f];                                                          \
            out[f] = (real *)batch->out[f];                                                              \
        }                                                                                                \
        TUFA_UNROLL_                                                                                     \
        for (int c = 0; c < given; c++)                                                                  \
            given_in[c] = (const real *)batch->coefficients[c];                                          \
        tufa_lane_##precision nonfinite = 0;                                                             \
        TUFA_VECTORIZE_ONCE_                                                                             \
        for (ptrdiff_t i = 0; i < count; i++) {                                                          \
            real values[TUFA_MAX_COMPONENTS], coefficients[TUFA_MAX_COMPONENTS],                         \
                sums[4] = {-0.0, -0.0, -0.0, -0.0};                                                      \
            coefficients[0] = 0;                                                                         \
            TUFA_UNROLL_                                                                                 \
            for (int f = 0; f < components; f++)                                                         \
                values[f] = in[f][i];                                                                    \
            TUFA_UNROLL_                                                                                 \
            for (int c = 0; c < given; c++)                                                              \
                coefficients[c] = given_in[c][i];                                                        \
            name##_##precision(values, coefficients, step, &params);                                     \
            TUFA_UNROLL_                                                                                 \
            for (int f = 1; f <= components; f++)                                                        \
                sums[f % 4] += out[f % components][i] = values[f % components];                          \
            nonfinite |= -(tufa_lane_##precision)(((sums[0] + sums[1]) + (sums[2] + sums[3])) * 0 != 0); \
        }                                                                                                \
        return !nonfinite;                                                                               \
    }

#define TUFA_DEFINE_BATCHES_(name, params_type, precision)                 \
    TUFA_DEFINE_BATCH_(name, params_type, precision, portable, )           \
    TUFA_DEFINE_BATCH_(name, params_type, precision, avx2, TUFA_FOR_AVX2_) \
    TUFA_DEFINE_BATCH_(name, params_type, precision, avx512, TUFA_FOR_AVX512_)

#define TUFA_BATCHES_(prefix) {prefix##_portable_, prefix##_avx2_, prefix##_avx512_}

#define TUFA_DEFINE_POINTWISE_wide(name, params_type, ...)
#define TUFA_DEFINE_POINTWISE_narrow(name, params_type, ...)                                               \
    _Static_assert(!TUFA_IS_INTEGER_, "pointwise callbacks work in floating point");                       \
    _Static_assert(sizeof(params_type) <= TUFA_MAX_PARAMS_SIZE, "parameters exceed TUFA_MAX_PARAMS_SIZE"); \
    static const tufa_pointwise_spec name##_spec_ = {__VA_ARGS__};                                         \
    TUFA_DEFINE_BATCHES_(name, params_type, narrow)                                                        \
    TUFA_DEFINE_BATCHES_(name, params_type, wide)                                                          \
    static const struct tufa_pointwise_code name##_code_ = {                                               \
        TUFA_KERNEL_ABI_, tufa_sources_, TUFA_BATCHES_(name##_narrow), TUFA_BATCHES_(name##_wide)};        \
    const tufa_pointwise name = {#name, {__VA_ARGS__}, TUFA_PARAMS_SIZE_(params_type), &name##_code_};

#endif
