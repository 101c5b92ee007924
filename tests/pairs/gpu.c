/* Compiles pair callbacks for the GPU, which needs the toolkit but no device. */
#include "pairs/probes.h"
#include "support.h"

Test(pairs_toolkit, users_and_shipped_callbacks_compile_for_compute_capability_90)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    ASSERT_FAILS(context, tufa_pairs_compile(context, &probe_mix, TUFA_I32, 90), TUFA_INVALID, "f32 or f64");
#ifdef TESTS_HAVE_CUDA
    ASSERT_OK(context, tufa_pairs_compile(context, &probe_mix, TUFA_F64, 90));
    ASSERT_OK(context, tufa_pairs_compile(context, &probe_swap, TUFA_F32, 90));
    ASSERT_OK(context, tufa_lj_compile(context, TUFA_F32, 90));
    ASSERT_OK(context, tufa_lj_compile(context, TUFA_F64, 90));
    ASSERT_OK(context, tufa_sph_compile(context, TUFA_F32, 90));
#else
    ASSERT_FAILS(context, tufa_lj_compile(context, TUFA_F32, 90), TUFA_UNSUPPORTED, "CUDA");
    ASSERT_FAILS(context, tufa_sph_compile(context, TUFA_F32, 90), TUFA_UNSUPPORTED, "CUDA");
#endif
    tufa_context_destroy(context);
}
