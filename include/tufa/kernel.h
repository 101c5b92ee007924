/* All that a stencil file includes, and the first thing that it includes. See docs/stencils.md.
 *
 *   #include <tufa/kernel.h>
 *
 *   #if TUFA_ONCE
 *   typedef struct { double rate; } decay_params;
 *   #endif
 *
 *   TUFA_STENCIL(decay, decay_params, .radius = 0)
 *   {
 *       tufa_set(cell, 0, tufa_get(cell, 0) * (1 - (tufa_real)params->rate));
 *   }
 *
 * The file is read twice: from here with tufa_real as double, and then as usual with tufa_real as float.
 * The GPU compiler reads the same text in the same way.
 *
 *   #if TUFA_ONCE      is true in the first reading only: put types and constants there.
 *   #if TUFA_HOST      is true once, and never for the GPU: put main() and other host code there.
 *   TUFA_TYPED(name)   gives a helper function its own name in each reading.
 *   TUFA_INTEGER       defined before this header, makes the file's stencils serve int32 and uint8 fields.
 *
 * <tufa/kernel/cell.h> lists what a callback can do. */
#ifndef TUFA_KERNEL_H
#define TUFA_KERNEL_H

#ifdef TUFA_EMBED_H
#error "include <tufa/kernel.h> before any other header"
#endif
#ifdef __FAST_MATH__
#error "stencil files cannot be built with -ffast-math, which lets results depend on how cells are visited"
#endif

#include <math.h>

#include <tufa/embed.h>
#include <tufa/kernel/engine.h>
#include <tufa/pair_callback.h>
#include <tufa/pointwise.h>
#include <tufa/topology.h>
#include <tufa/velocities.h>
#ifdef __CUDACC_RTC__
#include <tufa/kernel/device.h>
#else
#include <tufa/kernel/host.h>
#include <tufa/kernel/host_pair.h>
#include <tufa/kernel/host_pointwise.h>
#endif

/* TUFA_STENCIL(name, params_type, members of tufa_stencil_spec...) { body }
 *
 * Defines `const tufa_stencil name`. The body sees `cell` and `params`. A stencil without parameters names
 * tufa_no_params as their type, and is run with NULL. */
#define TUFA_STENCIL(name, params_type, ...)       \
    TUFA_CALLBACK_(TUFA_TYPED(name), params_type); \
    TUFA_TYPED(TUFA_DEFINE)(name, params_type, __VA_ARGS__) TUFA_CALLBACK_(TUFA_TYPED(name), params_type)

#define TUFA_CALLBACK_(function, params_type)                          \
    TUFA_INLINE void function(tufa_cell *cell __attribute__((unused)), \
                              const params_type *params __attribute__((unused)))

/* TUFA_POINTWISE(name, params_type, members of tufa_pointwise_spec...) { body }
 *
 * Defines `const tufa_pointwise name`, where the name may come from a macro. See <tufa/pointwise.h>. */
#define TUFA_POINTWISE(name, params_type, ...) TUFA_POINTWISE_(name, params_type, __VA_ARGS__)
#define TUFA_POINTWISE_(name, params_type, ...)              \
    TUFA_POINTWISE_CALLBACK_(TUFA_TYPED(name), params_type); \
    TUFA_TYPED(TUFA_DEFINE_POINTWISE)                        \
    (name, params_type, __VA_ARGS__) TUFA_POINTWISE_CALLBACK_(TUFA_TYPED(name), params_type)

#define TUFA_POINTWISE_CALLBACK_(function, params_type)                                                   \
    TUFA_INLINE void function(                                                                            \
        tufa_real *values __attribute__((unused)), const tufa_real *coefficients __attribute__((unused)), \
        int64_t step __attribute__((unused)), const params_type *params __attribute__((unused)))

/* TUFA_PAIRWISE(name, params_type, members of tufa_pair_spec...) { body }
 *
 * Defines `const tufa_pair_callback name`. See <tufa/pair_callback.h>. */
#define TUFA_PAIRWISE(name, params_type, ...)               \
    TUFA_PAIRWISE_CALLBACK_(TUFA_TYPED(name), params_type); \
    TUFA_TYPED(TUFA_DEFINE_PAIRWISE)                        \
    (name, params_type, __VA_ARGS__) TUFA_PAIRWISE_CALLBACK_(TUFA_TYPED(name), params_type)

#define TUFA_PAIRWISE_CALLBACK_(function, params_type)                                                    \
    TUFA_INLINE void function(                                                                            \
        const tufa_real *separation __attribute__((unused)), tufa_real distance2 __attribute__((unused)), \
        const tufa_real *self __attribute__((unused)), const tufa_real *other __attribute__((unused)),    \
        tufa_real *sums __attribute__((unused)), const params_type *params __attribute__((unused)))

/* Unrolls the loop that follows, whose count is a constant up to 64. */
#define TUFA_UNROLL TUFA_UNROLL_

/* Both vocabularies come before any of the user's text, whose macros could otherwise change them. */
#define TUFA_TYPED(name) name##_narrow
#include <tufa/kernel/cell.h>
#undef TUFA_TYPED
#define TUFA_TYPED(name) name##_wide
#include <tufa/kernel/cell.h>

#define TUFA_ONCE 1
#define TUFA_HOST 0
#include TUFA_SOURCE_FILE_

#undef TUFA_ONCE
#undef TUFA_HOST
#undef TUFA_TYPED
#define TUFA_ONCE 0
#define TUFA_HOST TUFA_COMPILING_FOR_HOST_
#define TUFA_TYPED(name) name##_narrow

#endif
