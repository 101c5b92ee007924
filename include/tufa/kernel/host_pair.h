/* TUFA_PAIRWISE as the host compiler sees it: a loop over a batch for each precision and instruction set. */
#ifndef TUFA_KERNEL_HOST_PAIR_H
#define TUFA_KERNEL_HOST_PAIR_H

#include <tufa/kernel/host_pointwise.h>
#include <tufa/kernel/pair_batch.h>

/* Each vector lane holds a particle, so that no sum is reordered. Copies of the sums and the parameters
 * cannot alias the batch, and so stay in registers. */
#define TUFA_DEFINE_PAIR_LOOP_(name, params_type, precision, simd, target)                                \
    TUFA_TUNED_ target void name##_##precision##_##simd##_(void *shared, int rows, const void *given)     \
    {                                                                                                     \
        typedef tufa_value_##precision real;                                                              \
        tufa_pair_batch_##precision *batch = (tufa_pair_batch_##precision *)shared;                       \
        const params_type params = *(const params_type *)given;                                           \
        real held[TUFA_MAX_PAIR_SUMS][TUFA_PAIR_LANES_];                                                  \
        TUFA_COPY_BITS_(held, batch->sums, name##_spec_.sums * sizeof *held);                             \
        for (int row = 0; row < rows; row++) {                                                            \
            TUFA_VECTORIZE_ONCE_                                                                          \
            for (int i = 0; i < TUFA_PAIR_LANES_; i++) {                                                  \
                real separation[3], self[TUFA_MAX_PAIR_INPUTS], other[TUFA_MAX_PAIR_INPUTS];              \
                real sums[TUFA_MAX_PAIR_SUMS];                                                            \
                self[0] = other[0] = sums[0] = 0;                                                         \
                TUFA_UNROLL_                                                                              \
                for (int axis = 0; axis < 3; axis++)                                                      \
                    separation[axis] = batch->separation[axis][row][i];                                   \
                TUFA_UNROLL_                                                                              \
                for (int f = 0; f < name##_spec_.inputs; f++) {                                           \
                    self[f] = batch->self[f][i];                                                          \
                    other[f] = batch->other[f][row][i];                                                   \
                }                                                                                         \
                TUFA_UNROLL_                                                                              \
                for (int s = 0; s < name##_spec_.sums; s++)                                               \
                    sums[s] = held[s][i];                                                                 \
                const real distance2 = batch->distance2[row][i];                                          \
                name##_##precision(separation, TUFA_MATH_##precision(fabs)(distance2), self, other, sums, \
                                   &params);                                                              \
                TUFA_UNROLL_                                                                              \
                for (int s = 0; s < name##_spec_.sums; s++)                                               \
                    held[s][i] = tufa_value_of_##precision(                                               \
                        tufa_choose_lane_##precision(distance2 < 0, tufa_lane_of_##precision(held[s][i]), \
                                                     tufa_lane_of_##precision(sums[s])));                 \
            }                                                                                             \
        }                                                                                                 \
        TUFA_COPY_BITS_(batch->sums, held, name##_spec_.sums * sizeof *held);                             \
    }

#define TUFA_DEFINE_PAIR_LOOPS_(name, params_type, precision)                  \
    TUFA_DEFINE_PAIR_LOOP_(name, params_type, precision, portable, )           \
    TUFA_DEFINE_PAIR_LOOP_(name, params_type, precision, avx2, TUFA_FOR_AVX2_) \
    TUFA_DEFINE_PAIR_LOOP_(name, params_type, precision, avx512, TUFA_FOR_AVX512_)

#define TUFA_DEFINE_PAIRWISE_wide(name, params_type, ...)
#define TUFA_DEFINE_PAIRWISE_narrow(name, params_type, ...)                                                \
    _Static_assert(!TUFA_IS_INTEGER_, "pair callbacks work in floating point");                            \
    _Static_assert(sizeof(params_type) <= TUFA_MAX_PARAMS_SIZE, "parameters exceed TUFA_MAX_PARAMS_SIZE"); \
    static const tufa_pair_spec name##_spec_ = {__VA_ARGS__};                                              \
    TUFA_DEFINE_PAIR_LOOPS_(name, params_type, narrow)                                                     \
    TUFA_DEFINE_PAIR_LOOPS_(name, params_type, wide)                                                       \
    static const struct tufa_pair_code name##_code_ = {                                                    \
        TUFA_KERNEL_ABI_, tufa_sources_, TUFA_BATCHES_(name##_narrow), TUFA_BATCHES_(name##_wide)};        \
    const tufa_pair_callback name = {#name, {__VA_ARGS__}, TUFA_PARAMS_SIZE_(params_type), &name##_code_};

#endif
