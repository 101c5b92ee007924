/* What coupling promises: conservation, exactness, clear refusals, and one pool for grids and particles. */
#include <math.h>

#include "particles/swarm.h"

static tufa_field *cover(const tufa_particles *particles, const tufa_coupling *coupling, tufa_type type,
                         int components)
{
    tufa_context *context = tufa_particles_context(particles);
    tufa_grid *grid = nullptr;
    tufa_field *field = nullptr;
    ASSERT_OK(context, tufa_grid_from_particles(particles, coupling, nullptr, &grid));
    ASSERT_OK(context, tufa_field_create(grid, type, components, &field));
    tufa_grid_destroy(grid);
    return field;
}

static tufa_field_summary deposit_mass(const tufa_particles *particles, tufa_field *field,
                                       const tufa_coupling *coupling)
{
    tufa_field_summary summary;
    ASSERT_OK(tufa_particles_context(particles),
              tufa_particles_deposit(particles, TUFA_MASS, field, coupling));
    ASSERT_OK(tufa_particles_context(particles), tufa_field_summarize(field, 0, &summary));
    return summary;
}

BACKEND_TEST(coupling, mass_is_conserved_in_any_order_and_at_any_scale)
{
    static const double scales[] = {1, 1e-300, 1e290};
    tufa_context *context = test_context_with((tufa_context_options){backend, .threads = 2});
    uint64_t random = 1;
    const int count = 16383;
    for (int k = 0; k < COUNT_OF(scales); k++) {
        const tufa_coupling coupling = {k % 2, .spacing = {0.2, 0.3, 0.1}};
        tufa_particles *particles = swarm_create(context, 3, TUFA_F64, count, &random);
        swarm_scatter(particles, TUFA_MASS, 0, scales[k], &random);
        double *masses = swarm_read(particles, TUFA_MASS);
        long double total = 0;
        for (int i = 0; i < count; i++)
            total += masses[i];
        free(masses);

        tufa_field *field = cover(particles, &coupling, TUFA_F64, 1);
        const tufa_field_summary shuffled = deposit_mass(particles, field, &coupling);
        cr_assert_float_eq((double)(shuffled.sum / total), 1, 1e-15);
        cr_assert_gt(shuffled.min, 0);
        ASSERT_OK(context, tufa_particles_sort(particles));
        const tufa_field_summary sorted = deposit_mass(particles, field, &coupling);
        cr_assert_arr_eq(&sorted, &shuffled, sizeof sorted);

        /* The fullest that a cell can be. */
        ASSERT_OK(context, tufa_particles_fill(particles, TUFA_POSITION, 0.5));
        ASSERT_OK(context, tufa_particles_fill(particles, TUFA_MASS, 1 - 0x1p-30));
        cr_assert_eq(deposit_mass(particles, field, nullptr).max, count * (1 - 0x1p-30));
        tufa_field_destroy(field);
        tufa_particles_destroy(particles);
    }

    /* A light particle keeps its digits beside a heavy one, and memory follows the two. */
    tufa_particles *pair = swarm_create(context, 3, TUFA_F64, 2, &random);
    ASSERT_OK(context,
              tufa_particles_write(pair, TUFA_POSITION, (double[]){0.5, 0.5, 0.5, -1e6, 1e6, 1e6}, nullptr));
    ASSERT_OK(context, tufa_particles_write(pair, TUFA_MASS, (double[]){1e20, 1}, nullptr));
    tufa_field *field = cover(pair, nullptr, TUFA_F32, 1);
    cr_assert_eq(tufa_grid_active_count(tufa_field_grid(field)), 1 + 8);
    cr_assert_eq(deposit_mass(pair, field, nullptr).min, 0.125);
    tufa_field_destroy(field);
    tufa_particles_destroy(pair);
    tufa_context_destroy(context);
}

static double ramp(const double x[3])
{
    return 1 + 2 * x[0] - 3 * x[1] + 5 * x[2];
}

BACKEND_TEST(coupling, linear_fields_come_back_exactly)
{
    tufa_context *context = test_context(backend);
    uint64_t random = 2;
    for (int k = 0; k < 6; k++) {
        const int dims = 1 + k % 3, count = 200;
        const tufa_coupling coupling = {k % 2, .origin = {0.3, -7, 2}, .spacing = {0.05, 0.11, 0.2}};
        tufa_particles *particles = swarm_create(context, dims, TUFA_F64, count, &random);
        tufa_field *field = cover(particles, &coupling, TUFA_F64, 1);
        const tufa_box box = tufa_grid_topology(tufa_field_grid(field))->box;
        double *cells = test_allocate(tufa_box_volume(&box), sizeof *cells);
        for (int64_t cell = 0; cell < tufa_box_volume(&box); cell++) {
            double center[3] = {};
            for (int64_t a = 0, rest = cell; a < dims; rest /= box.hi[a] - box.lo[a], a++)
                center[a] = coupling.origin[a] +
                            (box.lo[a] + rest % (box.hi[a] - box.lo[a]) + 0.5) * coupling.spacing[a];
            cells[cell] = ramp(center);
        }
        const tufa_dense dense = tufa_dense_make(cells, &(tufa_dense_format){.type = TUFA_F64, .box = box});
        ASSERT_OK(context, tufa_field_import(field, 0, &dense));
        ASSERT_OK(context, tufa_particles_interpolate(particles, TUFA_POTENTIAL, field, &coupling));
        double *x = swarm_read(particles, TUFA_POSITION), *found = swarm_read(particles, TUFA_POTENTIAL);
        for (int i = 0; i < count; i++) {
            double at[3] = {};
            for (int a = 0; a < dims; a++)
                at[a] = x[i * dims + a];
            cr_assert_float_eq(found[i], ramp(at), 1e-13);
        }
        free(cells), free(x), free(found);
        tufa_field_destroy(field);
        tufa_particles_destroy(particles);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(coupling, faces_and_far_images_wrap)
{
    const double positions[] = {0, 10, -5e-17, -30, 1e12};
    const tufa_grid_options ring = {.box = {.hi = {10}}, .periodic = {true}};
    tufa_context *context = test_context(backend);
    tufa_particles *particles = nullptr;
    tufa_grid *grid = nullptr;
    tufa_field *field = nullptr;
    ASSERT_OK(context, tufa_particles_create(context, 1, TUFA_F64, COUNT_OF(positions), &particles));
    ASSERT_OK(context, tufa_particles_write(particles, TUFA_POSITION, positions, nullptr));
    for (tufa_cloud cloud = TUFA_CLOUD_IN_CELL; cloud <= TUFA_TRIANGULAR_CLOUD; cloud++) {
        const tufa_coupling coupling = {.cloud = cloud};
        ASSERT_OK(context, tufa_grid_from_particles(particles, &coupling, &ring, &grid));
        ASSERT_OK(context, tufa_field_create(grid, TUFA_F32, 1, &field));
        const tufa_field_summary summary = deposit_mass(particles, field, &coupling);
        cr_assert(tufa_grid_active_count(grid) == 2 && summary.min == 2.5 && summary.max == 2.5);
        tufa_field_destroy(field);
        tufa_grid_destroy(grid);
    }
    tufa_particles_destroy(particles);
    tufa_context_destroy(context);
}

BACKEND_TEST(coupling, bad_input_is_named_and_changes_nothing)
{
    tufa_context *context = test_context(backend);
    uint64_t random = 3;
    tufa_particles *set = swarm_create(context, 2, TUFA_F64, 10, &random),
                   *line = swarm_create(context, 1, TUFA_F64, 0, &random);
    tufa_field *field = cover(set, nullptr, TUFA_F64, 1), *labels = cover(set, nullptr, TUFA_U8, 1),
               *empty = cover(line, nullptr, TUFA_F32, 1);
    tufa_grid *grid = nullptr;
    tufa_field_summary after;
    cr_assert_eq(deposit_mass(line, empty, nullptr).sum, 0);
    const tufa_field_summary before = deposit_mass(set, field, nullptr);

    ASSERT_FAILS(context, tufa_particles_deposit(set, TUFA_MASS, labels, nullptr), TUFA_INVALID, "not u8");
    ASSERT_FAILS(context, tufa_particles_deposit(set, TUFA_VELOCITY, field, nullptr), TUFA_INVALID,
                 "component");
    ASSERT_FAILS(context, tufa_particles_deposit(set, TUFA_MASS, empty, nullptr), TUFA_INVALID,
                 "the grid is 1D");
    ASSERT_FAILS(context, tufa_particles_deposit(set, TUFA_MASS, field, &(tufa_coupling){.spacing = {1, -1}}),
                 TUFA_INVALID, "along y");
    ASSERT_FAILS(context,
                 tufa_grid_from_particles(set, nullptr, &(tufa_grid_options){.periodic = {true}}, &grid),
                 TUFA_INVALID, "needs a box");
    swarm_set(set, TUFA_POTENTIAL, 4, (double[]){NAN});
    ASSERT_FAILS(context, tufa_particles_deposit(set, TUFA_POTENTIAL, field, nullptr), TUFA_INVALID,
                 "potential that particle 4");
    swarm_set(set, TUFA_POSITION, 7, (double[]){0, NAN});
    ASSERT_FAILS(context, tufa_particles_deposit(set, TUFA_MASS, field, &(tufa_coupling){.clip = true}),
                 TUFA_INVALID, "particle 7 has nan");
    swarm_set(set, TUFA_POSITION, 7, (double[]){0, 1e300});
    ASSERT_FAILS(context, tufa_particles_deposit(set, TUFA_MASS, field, nullptr), TUFA_INVALID,
                 "particle 7 lies outside");
    ASSERT_FAILS(context, tufa_particles_interpolate(set, TUFA_MASS, field, nullptr), TUFA_INVALID,
                 "particle 7 lies outside");
    ASSERT_FAILS(context, tufa_grid_from_particles(set, nullptr, nullptr, &grid), TUFA_INVALID,
                 "1e+300 along y");
    ASSERT_FAILS(
        context,
        tufa_grid_from_particles(set, nullptr, &(tufa_grid_options){.box = {{-2, -2}, {2, 2}}}, &grid),
        TUFA_INVALID, "particle 7 lies outside");
    cr_assert_not(tufa_particles_describe(set, TUFA_MASS).stored);
    ASSERT_OK(context, tufa_field_summarize(field, 0, &after));
    cr_assert_arr_eq(&after, &before, sizeof after);
    cr_assert_float_eq(deposit_mass(set, field, &(tufa_coupling){.clip = true}).sum, 9, 1e-14);

    tufa_field_destroy(field), tufa_field_destroy(labels), tufa_field_destroy(empty);
    tufa_particles_destroy(set), tufa_particles_destroy(line);
    tufa_context_destroy(context);
}

#ifndef __SANITIZE_ADDRESS__ /* under which the pool keeps no memory for reuse */
BACKEND_TEST(coupling, grids_and_particles_reuse_each_others_memory)
{
    tufa_context *context = test_context(backend);
    const tufa_space space = tufa_context_space(context);
    const tufa_box box = tufa_box_of_size(64, 64, 64);
    const tufa_coupling coupling = {.spacing = {0.1, 0.1, 0.1}};
    uint64_t random = 4;
    tufa_memory_report first = {};
    for (int round = 0; round < 3; round++) {
        tufa_grid *grid = nullptr;
        tufa_field *field = nullptr;
        ASSERT_OK(context, tufa_grid_from_boxes(context, nullptr, &box, 1, &grid));
        ASSERT_OK(context, tufa_field_create(grid, TUFA_F64, 8, &field));
        if (round == 0)
            first = tufa_memory_query(context, space);
        tufa_field_destroy(field);
        tufa_grid_destroy(grid);

        tufa_particles *particles = swarm_create(context, 3, TUFA_F64, 100000, &random);
        field = cover(particles, &coupling, TUFA_F32, 1);
        cr_assert_float_eq(deposit_mass(particles, field, &coupling).sum, 100000, 1e-2);
        tufa_field_destroy(field);
        tufa_particles_destroy(particles);
    }
    const tufa_memory_report last = tufa_memory_query(context, space);
    cr_assert_eq(last.system_allocations, first.system_allocations);
    cr_assert_gt(last.by_owner[TUFA_OWNER_FIELD].peak + last.by_owner[TUFA_OWNER_PARTICLES].peak,
                 last.reserved);
    tufa_context_destroy(context);
}
#endif

BACKEND_TEST(coupling, short_memory_is_refused_cleanly)
{
    const size_t limit = 1 << 20;
    tufa_context *context = test_context_with(
        (tufa_context_options){backend, .memory_limit = {limit, limit}, .separate_allocations = true});
    const tufa_space space = tufa_context_space(context);
    const tufa_coupling coupling = {.spacing = {0.1, 0.1, 0.1}};
    uint64_t random = 5;
    tufa_particles *particles = swarm_create(context, 3, TUFA_F32, 500, &random);
    tufa_field *field = cover(particles, &coupling, TUFA_F64, 1);
    const tufa_memory_report start = tufa_memory_query(context, space);
    tufa_status covered = TUFA_OUT_OF_MEMORY, deposited = TUFA_OUT_OF_MEMORY;
    for (size_t left = 0; covered != TUFA_OK || deposited != TUFA_OK; left += 200 + left / 8) {
        void *ballast = nullptr;
        tufa_grid *grid = nullptr;
        tufa_field_summary summary;
        ASSERT_OK(context, tufa_memory_allocate(context, space, start.available - left, &ballast));
        covered = tufa_grid_from_particles(particles, &coupling, nullptr, &grid);
        tufa_grid_destroy(grid);
        deposited = tufa_particles_deposit(particles, TUFA_MASS, field, &coupling);
        tufa_memory_free(context, ballast);
        cr_assert(covered == TUFA_OK || covered == TUFA_OUT_OF_MEMORY);
        cr_assert_eq(tufa_memory_query(context, space).total.in_use, start.total.in_use);
        ASSERT_OK(context, tufa_field_summarize(field, 0, &summary));
        cr_assert_float_eq(summary.sum, deposited == TUFA_OK ? 500 : 0, 1e-12);
    }
    tufa_field_destroy(field);
    tufa_particles_destroy(particles);
    tufa_context_destroy(context);
}
