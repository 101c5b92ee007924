/* Pores whose paths are far longer than the box, and the fields of a solve that is hard to finish. */
#include "solve/tortuosity_sample.h"

/* One channel that runs up and down y on its way along x. Returns its length in cells. */
static int64_t carve_serpentine(tufa_volume *volume, int32_t edge)
{
    int64_t cells = 0;
    for (int32_t x = 0; x < edge; x++) {
        const bool is_leg = x % 2 && x < edge - 1;
        const int32_t turn = x / 2 % 2 ? edge - 1 : 0;
        sample_fill(volume, (tufa_box){{x, is_leg ? 0 : turn, 0}, {x + 1, is_leg ? edge : turn + 1, 1}}, 1);
        cells += is_leg ? edge : 1;
    }
    return cells;
}

BACKEND_TEST(tortuosity_winding, a_serpentine_conducts_as_one_wire)
{
    tufa_context *context = test_context(backend);
    for (int32_t edge = 255; edge < 300; edge += 6) {
        tufa_volume *volume = sample_solid(context, edge, edge, 0);
        const int64_t cells = carve_serpentine(volume, edge);
        const tufa_tortuosity_result result = sample_converge(context, volume, pores_along(0));
        ASSERT_NEAR(result.formation_factor, (double)cells, 1e-4);
        cr_assert(result.iterations < 100, "%d iterations at an edge of %d", result.iterations, edge);
        tufa_volume_destroy(volume);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(tortuosity_winding, pores_near_percolation_converge)
{
    tufa_context *context = test_context(backend);
    tufa_volume *const volumes[] = {sample_solid(context, 80, 80, 80), sample_solid(context, 600, 600, 0)};
    const double shares[] = {0.322, 0.605};
    for (int i = 0; i < COUNT_OF(volumes); i++) {
        sample_scatter(volumes[i], shares[i], 1, 3);
        cr_assert(sample_converge(context, volumes[i], pores_along(0)).iterations < 100);
        tufa_volume_destroy(volumes[i]);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(tortuosity_winding, fields_do_not_spoil_an_answer_and_carry_the_flow_in_every_layer)
{
    enum {
        EDGE = 24,
    };
    tufa_context *context = test_context(backend);
    tufa_volume *volume = sample_solid(context, EDGE, EDGE, EDGE);
    sample_scatter(volume, 0.6, 1, 4);
    tufa_tortuosity_options options = pores_along(2);
    options.convention = TUFA_CONVENTION_CENTRE;
    options.max_iterations = sample_converge(context, volume, options).iterations + 2;
    options.keep_fields = true;
    const tufa_tortuosity_result result = sample_converge(context, volume, options);

    static double flux[EDGE][EDGE * EDGE];
    const tufa_dense array =
        tufa_dense_make(flux, &(tufa_dense_format){.box = volume->array.box, .type = TUFA_F64});
    ASSERT_OK(context, tufa_field_export(result.flux, 2, &array, 0));
    for (int z = 0; z < EDGE; z++) {
        double flow = 0;
        for (int i = 0; i < EDGE * EDGE; i++)
            flow += flux[z][i];
        ASSERT_NEAR(flow * (EDGE - 1) / (EDGE * EDGE), result.relative_diffusivity, 1e-2);
    }
    tufa_field_destroy(result.concentration);
    tufa_field_destroy(result.flux);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}
