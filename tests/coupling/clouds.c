/* Covering, depositing and interpolating, against dense loops over every cell and periodic image. */
#include <math.h>
#include <string.h>

#include "particles/swarm.h"

enum {
    COUNT = 60,
    MOST_CELLS = 4000,
};

/* Particles in [-1, 1), or also far outside on periodic axes, and a box of cells that spans [-1, 1). */
typedef struct {
    tufa_context *context;
    tufa_particles *particles;
    tufa_coupling coupling;
    tufa_grid_options shape;
    int dims, cells;
    double shares[COUNT][MOST_CELLS];
    uint64_t random;
} trial;

static double kernel(tufa_cloud cloud, double distance)
{
    const double d = fabs(distance);
    if (cloud == TUFA_CLOUD_IN_CELL)
        return fmax(1 - d, 0);
    return d < 0.5 ? 0.75 - d * d : d < 1.5 ? (1.5 - d) * (1.5 - d) / 2 : 0;
}

static double plain_share(const trial *t, const double *x, int cell)
{
    double share = 1;
    for (int a = 0; a < t->dims; a++) {
        const int extent = (int)tufa_box_extent(&t->shape.box, a), images = t->shape.periodic[a] ? 6 : 0;
        const double center = t->shape.box.lo[a] + cell % extent + 0.5;
        double sum = 0;
        for (int image = -images; image <= images; image++)
            sum += kernel(t->coupling.cloud,
                          (x[a] - t->coupling.origin[a]) / t->coupling.spacing[a] - center - image * extent);
        share *= sum;
        cell /= extent;
    }
    return share;
}

static void trial_begin(trial *t, int seed)
{
    static const int longest[3] = {1100, 60, 15};
    t->random = (uint64_t)seed;
    t->dims = 1 + seed % 3;
    t->coupling = (tufa_coupling){.cloud = seed / 3 % 2};
    t->shape = (tufa_grid_options){t->dims, .box = tufa_box_of_size(1, 1, 1)};
    t->particles = swarm_create(t->context, t->dims, seed / 6 % 2 ? TUFA_F64 : TUFA_F32, COUNT, &t->random);
    swarm_scatter(t->particles, TUFA_MASS, 0, 2, &t->random);
    swarm_scatter(t->particles, TUFA_DIPOLE, -1, 1, &t->random);
    double *x = swarm_read(t->particles, TUFA_POSITION);
    for (int a = 0; a < t->dims; a++) {
        const int extents[] = {1,
                               2,
                               tufa_block_edge(t->dims, a),
                               tufa_block_edge(t->dims, a) + 1,
                               longest[t->dims - 1],
                               longest[t->dims - 1]};
        const int extent = extents[random_bits(&t->random) % 6];
        t->shape.box.lo[a] = (int32_t)(random_bits(&t->random) % 40) - 30;
        t->shape.box.hi[a] = t->shape.box.lo[a] + extent;
        t->shape.periodic[a] = random_bits(&t->random) % 2;
        t->coupling.spacing[a] = 2.0 / extent;
        t->coupling.origin[a] = -1 - t->shape.box.lo[a] * t->coupling.spacing[a];
        for (int i = 0; i < COUNT && t->shape.periodic[a]; i++)
            x[i * t->dims + a] *= 7;
    }
    ASSERT_OK(t->context, tufa_particles_write(t->particles, TUFA_POSITION, x, nullptr));
    free(x);
    x = swarm_read(t->particles, TUFA_POSITION);
    t->cells = (int)tufa_box_volume(&t->shape.box);
    for (int i = 0; i < COUNT; i++)
        for (int cell = 0; cell < t->cells; cell++)
            t->shares[i][cell] = plain_share(t, x + i * t->dims, cell);
    free(x);
}

static tufa_dense dense_of(const trial *t, void *values, tufa_type type, int components)
{
    return tufa_dense_make(values,
                           &(tufa_dense_format){.type = type, .box = t->shape.box, .components = components});
}

/* The cover of the clouds, or that with holes in it. */
static tufa_grid *create_grid(trial *t, bool holes, uint8_t *active)
{
    static double found[MOST_CELLS];
    tufa_grid *grid = nullptr;
    tufa_field *field = nullptr;
    ASSERT_OK(t->context, tufa_grid_from_particles(t->particles, &t->coupling, &t->shape, &grid));
    ASSERT_OK(t->context, tufa_grid_validate(grid));
    ASSERT_OK(t->context, tufa_field_create(grid, TUFA_U8, 1, &field));
    const tufa_dense dense = dense_of(t, found, TUFA_F64, 1), mask = dense_of(t, active, TUFA_U8, 1);
    ASSERT_OK(t->context, tufa_field_export(field, 0, &dense, -1));
    tufa_field_destroy(field);
    int wrong = 0;
    for (int cell = 0; cell < t->cells; cell++) {
        double most = 0;
        for (int i = 0; i < COUNT; i++)
            most = fmax(most, t->shares[i][cell]);
        wrong += (found[cell] == 0) != (most > 0);
        active[cell] = most > 0 && !(holes && random_bits(&t->random) % 3 == 0);
    }
    cr_assert_eq(wrong, 0);
    if (!holes)
        return grid;
    for (int i = 0; i < COUNT && !t->coupling.clip; i++) {
        int home = 0;
        for (int cell = 0; cell < t->cells; cell++)
            home = t->shares[i][cell] > t->shares[i][home] ? cell : home;
        active[home] = 1;
    }
    tufa_grid_destroy(grid);
    ASSERT_OK(t->context, tufa_grid_from_mask(t->context, &t->shape, &mask, &grid));
    return grid;
}

/* Leaves each particle's final weight on each cell. */
static void apply_options(trial *t, const uint8_t *active)
{
    double *masses = swarm_read(t->particles, TUFA_MASS);
    for (int i = 0; i < COUNT; i++) {
        double covered = 0;
        for (int cell = 0; cell < t->cells; cell++)
            covered += t->shares[i][cell] *= active[cell];
        for (int cell = 0; cell < t->cells; cell++)
            t->shares[i][cell] *=
                t->coupling.factor * (t->coupling.by_mass ? masses[i] : 1) / (t->coupling.clip ? 1 : covered);
    }
    free(masses);
}

/* Deposits the dipoles after a first component, and interpolates the result as torques. */
static void go_both_ways(trial *t, tufa_field *field)
{
    static double cells[4 * MOST_CELLS];
    const double before = t->coupling.accumulate ? 5 : 0;
    const double cell_rounding = tufa_field_type(field) == TUFA_F32 ? 2e-7 : 1e-11;
    const double rounding = tufa_particles_type(t->particles) == TUFA_F32 ? 2e-7 : 1e-10;
    const tufa_dense dense = dense_of(t, cells, TUFA_F64, 4);
    for (int c = 0; c < 4; c++)
        ASSERT_OK(t->context, tufa_field_fill(field, c, 5));
    ASSERT_OK(t->context, tufa_particles_fill(t->particles, TUFA_TORQUE, 5));
    ASSERT_OK(t->context, tufa_particles_deposit(t->particles, TUFA_DIPOLE, field, &t->coupling));
    ASSERT_OK(t->context, tufa_particles_interpolate(t->particles, TUFA_TORQUE, field, &t->coupling));
    ASSERT_OK(t->context, tufa_field_export(field, 0, &dense, NAN));

    double *dipoles = swarm_read(t->particles, TUFA_DIPOLE), *torques = swarm_read(t->particles, TUFA_TORQUE);
    int wrong = 0;
    for (int c = 0; c < 3; c++) {
        const double *found = cells + (1 + c) * t->cells;
        for (int cell = 0; cell < t->cells; cell++) {
            double sum = before;
            for (int i = 0; i < COUNT; i++)
                sum += t->shares[i][cell] * dipoles[3 * i + c];
            wrong += !isnan(cells[cell]) &&
                     !(cells[cell] == 5 && fabs(found[cell] - sum) <= cell_rounding * (1 + fabs(sum)));
        }
        for (int i = 0; i < COUNT; i++) {
            double sum = before;
            for (int cell = 0; cell < t->cells; cell++)
                sum += t->shares[i][cell] == 0 ? 0 : t->shares[i][cell] * found[cell];
            wrong += !(fabs(torques[3 * i + c] - sum) <= rounding * (1 + fabs(sum)));
        }
    }
    cr_assert_eq(wrong, 0);
    free(dipoles), free(torques);
}

static void run_trials(tufa_context *context, int trials)
{
    trial *t = test_allocate(1, sizeof *t);
    t->context = context;
    for (int seed = 0; seed < trials; seed++) {
        uint8_t active[MOST_CELLS];
        tufa_field *field = nullptr;
        trial_begin(t, seed);
        const uint64_t choices = random_bits(&t->random);
        t->coupling.first_component = 1;
        t->coupling.factor = choices & 1 ? 1 : -2.5;
        t->coupling.clip = choices & 2;
        t->coupling.by_mass = choices & 4;
        t->coupling.accumulate = choices & 8;
        tufa_grid *grid = create_grid(t, choices & 16, active);
        ASSERT_OK(context, tufa_field_create(grid, choices & 32 ? TUFA_F64 : TUFA_F32, 4, &field));
        apply_options(t, active);
        go_both_ways(t, field);
        tufa_field_destroy(field);
        tufa_grid_destroy(grid);
        tufa_particles_destroy(t->particles);
    }
    cr_assert_eq(tufa_memory_query(context, tufa_context_space(context)).total.in_use, 0);
    free(t);
    tufa_context_destroy(context);
}

BACKEND_TEST(coupling, random_clouds_match_dense_loops)
{
    run_trials(test_context(backend), 120);
}

Test(cuda_sanitize, clouds)
{
    run_trials(test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true}), 6);
}
