/* Physical units: scales worked out by hand, and a flow that must not depend on them. */
#include <math.h>

#include "bath.h"

static void assert_near(double actual, double expected)
{
    cr_assert_float_eq(actual / expected, 1, 1e-12, "%g is not %g", actual, expected);
}

Test(units, convert_each_way)
{
    /* A step is 0.1 * (2e-3)^2 / 4e-5 = 0.01 s. */
    const double scales[TUFA_UNIT_COUNT] = {
        [TUFA_UNIT_LENGTH] = 2e-3,       [TUFA_UNIT_VOLUME] = 8e-9,         [TUFA_UNIT_TIME] = 0.01,
        [TUFA_UNIT_VELOCITY] = 0.2,      [TUFA_UNIT_VORTICITY] = 100,       [TUFA_UNIT_VISCOSITY] = 4e-4,
        [TUFA_UNIT_DIFFUSIVITY] = 4e-4,  [TUFA_UNIT_DENSITY] = 900,         [TUFA_UNIT_PRESSURE] = 36,
        [TUFA_UNIT_FORCE] = 1.44e-4,     [TUFA_UNIT_FORCE_DENSITY] = 18000, [TUFA_UNIT_FLOW_RATE] = 8e-7,
        [TUFA_UNIT_PERMEABILITY] = 4e-6,
    };
    const tufa_units_options ways[] = {
        {2e-3, 4e-5, 900, .relaxation_time = 0.8},
        {2e-3, 4e-5, 900, .speed = 0.01},
        {2e-3, 4e-5, 900, .speed = 0.02, .lattice_speed = 0.1},
    };
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    for (int way = 0; way < COUNT_OF(ways); way++) {
        tufa_units units;
        ASSERT_OK(context, tufa_units_choose(context, &ways[way], &units));
        assert_near(units.relaxation_time, 0.8);
        assert_near(units.lattice_viscosity, 0.1);
        for (tufa_unit unit = 0; unit < TUFA_UNIT_COUNT; unit++) {
            assert_near(tufa_units_to_physical(&units, unit, 3), 3 * scales[unit]);
            assert_near(tufa_units_to_lattice(&units, unit, 3), 3 / scales[unit]);
        }
        cr_assert(isnan(tufa_units_to_lattice(&units, TUFA_UNIT_COUNT, 1)));
    }
    tufa_context_destroy(context);
}

Test(units, name_what_they_refuse)
{
    const struct {
        tufa_units_options options;
        const char *words;
    } cases[] = {
        {{0, 1, 1, .relaxation_time = 1}, "cell size"},
        {{1, NAN, 1, .relaxation_time = 1}, "viscosity"},
        {{1, 1, -1, .relaxation_time = 1}, "density"},
        {{1, 1, .density = 1}, "either a relaxation time or a speed"},
        {{1, 1, 1, .relaxation_time = 1, .speed = 1}, "either a relaxation time or a speed"},
        {{1, 1, 1, .relaxation_time = 0.5}, "above 1/2"},
        {{1, 1, 1, .relaxation_time = 1, .lattice_speed = 0.1}, "physical speed"},
        {{1, 1, 1, .speed = INFINITY}, "speed must be positive"},
        {{1, 1, 1, .speed = 1, .lattice_speed = 0.6}, "sound"},
        {{1e-200, 1, 1, .relaxation_time = 1}, "range of double"},
    };
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_units units;
    for (int i = 0; i < COUNT_OF(cases); i++)
        ASSERT_FAILS(context, tufa_units_choose(context, &cases[i].options, &units), TUFA_INVALID,
                     cases[i].words);
    tufa_context_destroy(context);
}

/* Water in a slit of 0.8 mm, under 50 Pa/m, moves at G h^2 / 12 mu. The mean over 8 centres is 1 / 128
 * higher. */
Test(units, give_poiseuilles_speed_at_any_relaxation_time)
{
    const double times[] = {0.8, 1.7}, expected = 50 * 0.8e-3 * 0.8e-3 / (12 * 1e-3) * (1 + 1.0 / 128);
    for (int i = 0; i < COUNT_OF(times); i++) {
        bath bath =
            bath_make(TUFA_BACKEND_CPU, &(scene_spec){.size = {8, 8}, .pattern = FULL, .periodic = "x"});
        tufa_units units;
        ASSERT_OK(bath.context,
                  tufa_units_choose(bath.context,
                                    &(tufa_units_options){1e-4, 1e-6, 1000, .relaxation_time = times[i]},
                                    &units));
        bath_fill(&bath, &(tufa_flow_options){
                             .viscosity = units.lattice_viscosity,
                             .force = {tufa_units_to_lattice(&units, TUFA_UNIT_FORCE_DENSITY, 50)}});
        tufa_field *velocity;
        tufa_field_summary summary;
        ASSERT_OK(bath.context,
                  tufa_flow_run(bath.flow, (int64_t)tufa_units_to_lattice(&units, TUFA_UNIT_TIME, 0.8)));
        ASSERT_OK(bath.context, tufa_field_create(bath.grid, TUFA_F64, 2, &velocity));
        ASSERT_OK(bath.context, tufa_flow_measure(bath.flow, TUFA_FLUID_VELOCITY, velocity));
        ASSERT_OK(bath.context, tufa_field_summarize(velocity, 0, &summary));
        cr_assert_float_eq(tufa_units_to_physical(&units, TUFA_UNIT_VELOCITY, summary.sum / 64) / expected, 1,
                           1e-4);
        tufa_field_destroy(velocity);
        bath_free(&bath);
    }
}
