/* What a lattice takes from the pool, and what it does when there is too little. */
#include "lattice/twin.h"

static const lattice_spec with_links = {&model_d3q19, .with_rule = true, .boundary_count = 3,
                                        .boundaries = {{.place = TUFA_AT_Y_LOW},
                                                       {TUFA_AT_Y_HIGH, .mirror = true},
                                                       {TUFA_AT_REGION, .label = LABEL_BRICK}}};
static const scene_spec small_scene = {{13, 10, 9}, NEARLY_FULL, .periodic = "x"};

static tufa_memory_report report_of(tufa_context *context)
{
    return tufa_memory_query(context, tufa_context_space(context));
}

BACKEND_TEST(lattice_memory, the_populations_are_held_once)
{
    const struct {
        tufa_type type;
        scene_pattern pattern;
        double most_bytes_a_cell;
    } cases[] = {
        {TUFA_F32, FULL, 85}, {TUFA_F32, SCATTERED, 85}, {TUFA_F16, BLOBS, 45}, {TUFA_F64, BLOBS, 161}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        tufa_context *context = test_context(backend);
        twin *twin = twin_prepare(context, &(lattice_spec){&model_d3q19, .type = cases[i].type},
                                  &(scene_spec){{64, 64, 48}, cases[i].pattern, .periodic = "z"});
        const size_t before = report_of(context).total.in_use;
        ASSERT_OK(context, tufa_lattice_create(twin->grid, &twin->options, &twin->lattice));
        ASSERT_OK(context, tufa_lattice_run(twin->lattice, &stirring, 3));
        cr_assert_eq(tufa_field_type(twin_populations(twin)), cases[i].type);

        const double bytes =
            (double)(report_of(context).total.peak - before) / (double)tufa_grid_active_count(twin->grid);
        cr_assert(bytes >= 19 * tufa_type_size(cases[i].type) && bytes <= cases[i].most_bytes_a_cell,
                  "case %d takes %g bytes a cell", i, bytes);
        twin_free(twin);
        cr_assert_eq(report_of(context).total.in_use, 0);
        tufa_context_destroy(context);
    }
}

BACKEND_TEST(lattice_memory, a_steady_loop_allocates_nothing)
{
    tufa_context *context = test_context(backend);
    twin *twin = twin_make(context, &with_links, &small_scene);
    tufa_field *output = nullptr;
    ASSERT_OK(context, tufa_field_create(twin->grid, TUFA_F32, 19, &output));
    tufa_memory_report warm = {};
    for (int round = 0; round < 8; round++) {
        twin_run(twin, 1 + round % 3);
        ASSERT_OK(context, tufa_lattice_read(twin->lattice, &blend19, &stirring, output));
        twin_assert_same(twin);
        if (round == 1)
            warm = report_of(context);
    }
#ifndef __SANITIZE_ADDRESS__ /* under which the pool keeps no scratch memory for reuse */
    cr_assert_eq(report_of(context).system_allocations, warm.system_allocations);
#endif
    cr_assert_eq(report_of(context).total.in_use, warm.total.in_use);
    tufa_field_destroy(output);
    twin_free(twin);
    tufa_context_destroy(context);
}

/* Leaves the lattice a little more room each time, so that each of its allocations gets to fail. */
BACKEND_TEST(lattice_memory, running_out_leaves_nothing_behind)
{
    enum {
        LIMIT = 1 << 20,
        MORE = 512
    };
    tufa_context *context = test_context_with(
        (tufa_context_options){backend, .memory_limit = {LIMIT, LIMIT}, .separate_allocations = true});
    twin *twin = twin_prepare(context, &with_links, &small_scene);
    const size_t before = report_of(context).total.in_use;
    int failures = 0;
    for (size_t room = MORE; !twin->lattice; room += MORE) {
        void *ballast = nullptr;
        cr_assert_lt(before + room, LIMIT);
        ASSERT_OK(context, tufa_memory_allocate(context, tufa_context_space(context), LIMIT - before - room,
                                                &ballast));
        const tufa_status status = tufa_lattice_create(twin->grid, &twin->options, &twin->lattice);
        tufa_memory_free(context, ballast);
        if (status == TUFA_OK)
            break;
        ASSERT_FAILS(context, status, TUFA_OUT_OF_MEMORY, "bytes");
        cr_assert_null(twin->lattice);
        cr_assert_eq(report_of(context).total.in_use, before);
        failures++;
    }
    cr_assert_gt(failures, 10);
    twin_import(twin, twin_populations(twin), twin->plain.populations);
    twin_run(twin, 3);
    twin_assert_same(twin);
    twin_free(twin);
    tufa_context_destroy(context);
}
