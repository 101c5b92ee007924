/* The gallery's stencils compile for the GPU, and pass compute-sanitizer there. */
#include <math.h>

#include "plot.h"

static const tufa_stencil *const stencils[] = {&tufa_wave, &tufa_box_heat, &tufa_allen_cahn};

Test(toolkit, the_gallery_compiles)
{
    tufa_context *context = compiling_context();
    for (int i = 0; i < COUNT_OF(stencils); i++)
        ASSERT_OK(context, tufa_stencil_compile(context, stencils[i], TUFA_F32, 1, 90));
    tufa_context_destroy(context);
}

static void start_with_a_hole(tufa_point cell, const void *data [[maybe_unused]], double *values)
{
    values[0] = values[1] = cell.at[0] + cell.at[1] + cell.at[2] < 5 ? NAN : cell_noise(cell, 1);
    values[2] = 1;
}

Test(cuda_sanitize, the_gallery)
{
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
    const void *params[] = {&(tufa_wave_params){.dt = 0.4, .max_speed = 1}, &(tufa_box_heat_params){0.1},
                            &(tufa_allen_cahn_params){1, 0.1}};
    for (int i = 0; i < COUNT_OF(stencils); i++) {
        plot run = plot_make(
            context, &(plot_spec){stencils[i], TUFA_F32, {43, 32, 32}, true, .start = start_with_a_hole});
        const double before = plot_moment(&run, 2);
        plot_run(&run, params[i], 3);
        cr_assert_neq(plot_moment(&run, 2), before);
        plot_free(&run);
    }
    tufa_context_destroy(context);
}
