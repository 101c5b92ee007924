/* The stencil macros as the GPU compiler sees them. Each sweep brings its own type of cell. */
#ifndef TUFA_KERNEL_DEVICE_H
#define TUFA_KERNEL_DEVICE_H

#define TUFA_COMPILING_FOR_HOST_ 0
#define TUFA_UNROLL_ _Pragma("unroll")
#define TUFA_COMPONENT_ROOM_ TF_COMPONENTS
#define TUFA_REDUCTION_ROOM_ (TF_REDUCTION_COUNT ? TF_REDUCTION_COUNT : 1)
#define TUFA_COPY_BITS_ memcpy

#define tufa_missing_reads_own_(cell) (cell)->missing_reads_own
#define tufa_coordinate_(cell, axis) (cell)->coordinate(axis)
#define tufa_missing_at_(cell, ...) (cell)->missing_at(__VA_ARGS__)
#define tufa_lacks_ tufa_missing_at_
#define tufa_code_at_(cell, ...) (cell)->code_at(__VA_ARGS__)
#define tufa_value_at_(cell, ...) (cell)->value_at(__VA_ARGS__)
#define tufa_coefficient_at_(cell, ...) (cell)->coefficient_at(__VA_ARGS__)

TUFA_INLINE double tufa_reciprocal_(double x)
{
    return 1 / x;
}

TUFA_INLINE float tufa_reciprocal_(float x)
{
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

/* The library passes the declaration as constants, so only the parameter type is kept. */
#define TUFA_DEFINE_wide(name, params_type, ...)
#define TUFA_DEFINE_narrow(name, params_type, ...) typedef params_type name##_params_;
#define TUFA_DEFINE_POINTWISE_wide TUFA_DEFINE_wide
#define TUFA_DEFINE_POINTWISE_narrow TUFA_DEFINE_narrow
#define TUFA_DEFINE_PAIRWISE_wide TUFA_DEFINE_wide
#define TUFA_DEFINE_PAIRWISE_narrow TUFA_DEFINE_narrow

#endif
