/* Compiles an example's callback for the GPU, which needs the CUDA toolkit but no device. */
#include <stdio.h>

#include <tufa/tufa.h>

/* The linker makes this another name for the example's callback. */
#ifdef PAIRWISE
extern const tufa_pair_callback example;
#define COMPILE(context) tufa_pairs_compile(context, &example, TUFA_F32, 90)
#else
extern const tufa_stencil example;
#define COMPILE(context) tufa_stencil_compile(context, &example, TUFA_F32, 3, 90)
#endif

int main(void)
{
    tufa_context *context = nullptr;
    const bool failed = tufa_context_create(&(tufa_context_options){.backend = TUFA_BACKEND_CPU}, &context) ||
                        COMPILE(context);
    if (failed)
        fprintf(stderr, "%s\n", tufa_context_error(context));
    tufa_context_destroy(context);
    return failed;
}
