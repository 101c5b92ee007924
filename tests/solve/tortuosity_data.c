/* Real samples against conjugate gradients in double, which allow 1e-4, and TauFactor, which allows 3e-4. */
#include "cli/shell.h"
#include "solve/tortuosity_sample.h"

static const tufa_phase zeros = {{0, 0}, 1};

static double tortuosity_of(tufa_context *context, const tufa_volume *volume, const tufa_phase *phase,
                            int axis)
{
    return sample_converge(context, volume, (tufa_tortuosity_options){phase, 1, .axis = axis}).tortuosity;
}

BACKEND_TEST(tortuosity_data, a_block_of_berea_in_both_conventions)
{
    const test_path path = data_path("formats/berea_block0.raw");
    const double expected[2][3] = {{3.95803, 4.60531, 5.11758}, {3.94097, 4.59312, 5.10381}};
    tufa_context *context = test_context(backend);
    tufa_volume *volume = nullptr;
    ASSERT_OK(context,
              tufa_volume_read_raw(context, path.text, 3, (int32_t[]){128, 128, 128}, TUFA_U8, &volume));
    for (int run = 0; run < 6; run++) {
        const tufa_tortuosity_options options = {&zeros, 1, run % 3, .convention = run / 3};
        ASSERT_NEAR(sample_converge(context, volume, options).tortuosity, expected[run / 3][run % 3], 1e-4);
    }
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(tortuosity_large, berea)
{
    link_data("volumes/berea.zip", "volume.zip");
    tufa_context *context = test_context(backend);
    skip_without_memory(context, 2);
    tufa_volume *volume = sample_unzip(context, "berea.tif"), *middle = nullptr;
    ASSERT_OK(context, tufa_volume_crop(volume, &(tufa_box){{100, 100, 100}, {300, 300, 300}}, &middle));
    ASSERT_NEAR(tortuosity_of(context, middle, &zeros, 2), 5.30770, 1e-4);

    const tufa_tortuosity_result result =
        sample_converge(context, volume, (tufa_tortuosity_options){&zeros, .phase_count = 1});
    ASSERT_NEAR(result.tortuosity, 4.5475, 3e-4);
    ASSERT_NEAR(result.porosity, 0.196453, 5e-6);
    ASSERT_NEAR(result.connected_porosity, 0.195220, 5e-6);
    if (backend == TUFA_BACKEND_CUDA)
        cr_assert_leq(tufa_memory_query(context, TUFA_DEVICE_MEMORY).total.peak, 900000000);
    tufa_volume_destroy(middle);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(tortuosity_large, an_electrode_with_closed_sides_periodic_sides_and_binder)
{
    const test_path path = data_path("volumes/electrode.tiff");
    const tufa_phase phases[] = {zeros, {{170, 170}, 0.1}};
    const tufa_tortuosity_options periodic = {phases, 1, 2, .periodic = {true, true}},
                                  both = {phases, 2, .axis = 2};
    tufa_context *context = test_context(backend);
    skip_without_memory(context, 2);
    tufa_volume *volume = read_volume(context, path.text);
    ASSERT_NEAR(tortuosity_of(context, volume, &zeros, 2), 2.07724, 1e-4);
    ASSERT_NEAR(sample_converge(context, volume, periodic).tortuosity, 2.0070, 3e-4);
    ASSERT_NEAR(sample_converge(context, volume, both).tortuosity, 1.7514, 3e-4);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(tortuosity_large, the_benchmark_of_taufactor)
{
    link_data("volumes/taufactor500.zip", "volume.zip");
    const double published[] = {1.3905, 1.1513, 4.2431};
    tufa_context *context = test_context(backend);
    skip_without_memory(context, 4);
    tufa_volume *volume = sample_unzip(context, "TF-500x500x500-1x2x6-v3.tiff");
    for (int axis = 0; axis < 3; axis++)
        ASSERT_NEAR(tortuosity_of(context, volume, &(tufa_phase){{255, 255}, 1}, axis), published[axis],
                    3e-4);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}
