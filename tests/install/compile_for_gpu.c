/* Compiles an example's stencil for the GPU, which needs the CUDA toolkit but no device. */
#include <stdio.h>

#include <tufa/tufa.h>

/* The linker makes this another name for the example's stencil. */
extern const tufa_stencil example_stencil;

int main(void)
{
    tufa_context *context = NULL;
    const bool failed = tufa_context_create(&(tufa_context_options){.backend = TUFA_BACKEND_CPU}, &context) ||
                        tufa_stencil_compile(context, &example_stencil, TUFA_F32, 3, 90);
    if (failed)
        fprintf(stderr, "%s\n", tufa_context_error(context));
    tufa_context_destroy(context);
    return failed;
}
