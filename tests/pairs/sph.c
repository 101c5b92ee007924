/* SPH against lattices, and against a plain loop over the kernels as textbooks give them. */
#include <math.h>
#include <stdlib.h>

#include "pairs/fluid.h"

/* In terms of the smoothing length h, which is half the cutoff. */
static double textbook_kernel(tufa_sph_kernel kernel, int dims, double r, double h)
{
    const double q = r / h, volume = pow(h, dims);
    if (kernel == TUFA_WENDLAND_C2) {
        const double scale = dims == 1 ? 0.75 : dims == 2 ? 7 / (4 * M_PI) : 21 / (16 * M_PI);
        return scale / volume * pow(1 - q / 2, 4) * (2 * q + 1);
    }
    const double scale = dims == 1 ? 2.0 / 3 : dims == 2 ? 10 / (7 * M_PI) : 1 / M_PI;
    return scale / volume * (q < 1 ? 1 - 1.5 * q * q + 0.75 * q * q * q : 0.25 * pow(2 - q, 3));
}

static double plain_density(const fluid *f, tufa_sph_kernel kernel, const double *mass, int i)
{
    double density = 0, separation[3], distance2 = 0;
    for (int j = 0; j < f->count; j++)
        if (fluid_near(f, i, j, separation, &distance2))
            density += mass[j] * textbook_kernel(kernel, f->dims, sqrt(distance2), f->options.cutoff / 2);
    return density;
}

/* `loads` holds pressure / density^2. The kernel's slope is a central difference. */
static void add_plain_force(const fluid *f, tufa_sph_kernel kernel, const double *mass, const double *loads,
                            int i, double *force)
{
    const double h = f->options.cutoff / 2, step = 1e-5;
    for (int j = 0; j < f->count; j++) {
        double separation[3], distance2 = 0;
        if (!fluid_near(f, i, j, separation, &distance2) || distance2 == 0)
            continue;
        const double r = sqrt(distance2);
        const double slope =
            (textbook_kernel(kernel, f->dims, r + step, h) - textbook_kernel(kernel, f->dims, r - step, h)) /
            (2 * step);
        for (int axis = 0; axis < f->dims && axis < 3; axis++)
            force[axis] -= mass[i] * mass[j] * (loads[i] + loads[j]) * slope * separation[axis] / r;
    }
}

static void expect_no_net_force(const fluid *f, double tolerance)
{
    double *forces = fluid_read(f, TUFA_FORCE);
    for (int axis = 0; axis < f->dims; axis++) {
        double net = 0, gross = 0;
        for (int i = 0; i < f->count; i++) {
            net += forces[i * f->dims + axis];
            gross += fabs(forces[i * f->dims + axis]);
        }
        cr_assert_lt(fabs(net), tolerance * gross);
    }
    free(forces);
}

/* Two of the particles coincide. */
static void compare_with_plain_loop(tufa_context *context, int dims, tufa_type type,
                                    const tufa_sph_options *options)
{
    fluid f = fluid_on_lattice(context, dims, type, dims == 3 ? 6 : 15, 0.4, 2.4);
    for (int axis = 0; axis < dims; axis++)
        f.positions[axis] = f.positions[dims + axis];
    ASSERT_OK(context, tufa_particles_write(f.particles, TUFA_POSITION, f.positions, nullptr));
    tufa_sph *sph = nullptr;
    ASSERT_OK(context, tufa_sph_create(f.list, options, &sph));
    const tufa_attribute pressure = tufa_particles_find(f.particles, "pressure");
    double *mass = fluid_scatter(&f, TUFA_MASS, 1), *pressures = fluid_scatter(&f, pressure, 2);
    double *densities = test_allocate(f.count, sizeof *densities),
           *loads = test_allocate(f.count, sizeof *loads);
    double *forces = test_allocate(f.count * dims, sizeof *forces);
    for (int i = 0; i < f.count; i++) {
        densities[i] = plain_density(&f, options->kernel, mass, i);
        if (options->stiffness)
            pressures[i] =
                options->stiffness * (pow(densities[i] / options->rest_density, options->exponent) - 1) +
                options->rest_pressure;
        loads[i] = pressures[i] / (densities[i] * densities[i]);
    }
    for (int i = 0; i < f.count; i++)
        add_plain_force(&f, options->kernel, mass, loads, i, forces + i * dims);

    ASSERT_OK(context, tufa_sph_density(sph));
    ASSERT_OK(context, tufa_sph_forces(sph));
    const bool narrow = type == TUFA_F32;
    fluid_expect(&f, tufa_particles_find(f.particles, "density"), densities, narrow ? 3e-6 : 1e-13);
    fluid_expect(&f, pressure, pressures, narrow ? 2e-5 : 1e-12);
    fluid_expect(&f, TUFA_FORCE, forces, narrow ? 3e-5 : 1e-8);
    expect_no_net_force(&f, narrow ? 1e-6 : 1e-14);
    double *const arrays[] = {mass, pressures, densities, loads, forces};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    tufa_sph_destroy(sph);
    fluid_destroy(&f);
}

BACKEND_TEST(sph, density_pressure_and_forces_equal_a_plain_loop)
{
    const tufa_sph_options choices[] = {{.kernel = TUFA_CUBIC_SPLINE},
                                        {.kernel = TUFA_WENDLAND_C2,
                                         .stiffness = 3,
                                         .rest_density = 2.5,
                                         .exponent = 7,
                                         .rest_pressure = 0.5}};
    tufa_context *context = test_context(backend);
    for (int dims = 1; dims <= 3; dims++)
        for (tufa_type type = TUFA_F32; type <= TUFA_F64; type++)
            for (int c = 0; c < COUNT_OF(choices); c++)
                compare_with_plain_loop(context, dims, type, &choices[c]);
    tufa_context_destroy(context);
}

static void check_lattice(tufa_context *context, int dims, tufa_sph_kernel kernel, double cutoff,
                          double tolerance)
{
    fluid f = fluid_on_lattice(context, dims, TUFA_F64, 9, 0, cutoff);
    tufa_sph *sph = nullptr;
    ASSERT_OK(context, tufa_particles_fill(f.particles, TUFA_MASS, 1000));
    ASSERT_OK(context, tufa_sph_create(f.list, &(tufa_sph_options){kernel, .stiffness = 1}, &sph));
    ASSERT_OK(context, tufa_sph_density(sph));
    ASSERT_OK(context, tufa_sph_forces(sph));
    double *densities = fluid_read(&f, tufa_particles_find(f.particles, "density")),
           *forces = fluid_read(&f, TUFA_FORCE);
    for (int i = 0; i < f.count; i++)
        cr_assert(fabs(densities[i] / 1000 - 1) < tolerance && fabs(forces[i * dims]) < 1e-10,
                  "%dD, kernel %d: density %g, force %g", dims, kernel, densities[i], forces[i * dims]);
    free(densities);
    free(forces);
    tufa_sph_destroy(sph);
    fluid_destroy(&f);
}

BACKEND_TEST(sph, a_lattice_has_its_density_and_rests)
{
    tufa_context *context = test_context(backend);
    check_lattice(context, 1, TUFA_CUBIC_SPLINE, 2, 1e-14); /* B-splines add up to 1 exactly */
    for (int dims = 1; dims <= 3; dims++) {
        check_lattice(context, dims, TUFA_CUBIC_SPLINE, 2.4, 2e-3);
        check_lattice(context, dims, TUFA_WENDLAND_C2, 4, 2e-3);
    }
    tufa_context_destroy(context);
}

/* Gas in centimetres and grams, where 1 / cutoff^3 is too small for a float. */
BACKEND_TEST(sph, floats_serve_in_astronomical_units)
{
    const double cutoff = 1e16, mass = 1e30, pressure = 1e-8, positions[] = {0, 0, 0, cutoff / 2, 0, 0};
    tufa_context *context = test_context(backend);
    fluid f = fluid_create(context, 3, TUFA_F32, 2, positions, (tufa_verlet_options){.cutoff = cutoff});
    tufa_sph *sph = nullptr;
    ASSERT_OK(context, tufa_sph_create(f.list, nullptr, &sph));
    ASSERT_OK(context, tufa_particles_fill(f.particles, TUFA_MASS, mass));
    ASSERT_OK(context,
              tufa_particles_fill(f.particles, tufa_particles_find(f.particles, "pressure"), pressure));
    ASSERT_OK(context, tufa_sph_density(sph));
    ASSERT_OK(context, tufa_sph_forces(sph));

    const double scale = 8 / M_PI / pow(cutoff, 3), density = 1.25 * mass * scale;
    const double force = mass * mass * 2 * pressure / (density * density) * 1.5 * scale / cutoff;
    fluid_expect(&f, tufa_particles_find(f.particles, "density"), (double[]){density, density}, 1e-5);
    fluid_expect(&f, TUFA_FORCE, (double[]){-force, 0, 0, force, 0, 0}, 1e-5);
    tufa_sph_destroy(sph);
    fluid_destroy(&f);
    tufa_context_destroy(context);
}

BACKEND_TEST(sph, bad_input_is_refused)
{
    tufa_context *context = test_context(backend);
    fluid f = fluid_on_lattice(context, 2, TUFA_F32, 6, 0.1, 2);
    tufa_sph *sph = nullptr;
    ASSERT_FAILS(context, tufa_sph_create(f.list, &(tufa_sph_options){.kernel = 2}, &sph), TUFA_INVALID,
                 "kernel 2");
    ASSERT_FAILS(context, tufa_sph_create(f.list, &(tufa_sph_options){.stiffness = -1}, &sph), TUFA_INVALID,
                 "positive");
    ASSERT_FAILS(context, tufa_sph_create(f.list, &(tufa_sph_options){.exponent = 7}, &sph), TUFA_INVALID,
                 "lacks its stiffness");
    cr_assert_null(sph);
    ASSERT_OK(context, tufa_sph_create(f.list, nullptr, &sph));
    ASSERT_FAILS(context, tufa_sph_forces(sph), TUFA_DIVERGED, "before tufa_sph_density");
    tufa_sph_destroy(sph);
    fluid_destroy(&f);
    tufa_context_destroy(context);
}
