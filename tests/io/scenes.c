/* Generated particles, against closed forms. */
#include <math.h>
#include <stdlib.h>

#include "../particles/swarm.h"

static tufa_particles *generate(tufa_context *context, int dims, int64_t count, tufa_scene scene)
{
    tufa_particles *particles;
    ASSERT_OK(context, tufa_particles_create(context, dims, TUFA_F64, count, &particles));
    ASSERT_OK(context, tufa_particles_generate(particles, &scene));
    return particles;
}

static double square_of(const double *vector)
{
    return vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
}

BACKEND_TEST(scenes, a_plummer_sphere_has_its_profile_and_energies)
{
    const int count = 100000;
    tufa_context *context = test_context(backend);
    tufa_particles *stars = generate(context, 3, count, (tufa_scene){.seed = 5, .dipoles = true});
    double *x = swarm_read(stars, TUFA_POSITION), *m = swarm_read(stars, TUFA_DIPOLE);
    double potential = 0, within = 0, along_z = 0, kinetic, mass, center[3], momentum[3];
    for (int i = 0; i < count; i++) {
        potential -= 0.5 / count / sqrt(1 + square_of(x + 3 * i));
        within += (square_of(x + 3 * i) < 1) / (double)count;
        along_z += m[3 * i + 2] * m[3 * i + 2] / count;
        cr_assert_float_eq(square_of(m + 3 * i), 1, 1e-14);
    }
    ASSERT_OK(context, tufa_particles_kinetic_energy(stars, &kinetic));
    ASSERT_OK(context, tufa_particles_momentum(stars, momentum));
    ASSERT_OK(context, tufa_particles_center_of_mass(stars, center, &mass));
    cr_assert_float_eq(potential, -3 * M_PI / 32, 0.002);
    cr_assert_float_eq(kinetic, 3 * M_PI / 64, 0.002);
    cr_assert_float_eq(within, pow(2, -1.5), 0.006);
    cr_assert_float_eq(along_z, 1.0 / 3, 0.004);
    cr_assert(fabs(mass - 1) < 1e-12 && square_of(center) < 1e-26 && square_of(momentum) < 1e-26);
    free(x);
    free(m);
    tufa_particles_destroy(stars);
    tufa_context_destroy(context);
}

static double nearest_distance(const double *x, int dims, int count, double box)
{
    double nearest = INFINITY;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++) {
            double apart[3] = {};
            for (int axis = 0; axis < dims; axis++)
                apart[axis] = remainder(x[i * dims + axis] - x[j * dims + axis], box);
            nearest = fmin(nearest, square_of(apart));
        }
    return sqrt(nearest);
}

BACKEND_TEST(scenes, lattices_of_any_count_have_their_spacing_and_temperature)
{
    static const struct {
        tufa_arrangement arrangement;
        int dims, count;
        double nearest;
    } cases[] = {
        {TUFA_SIMPLE_CUBIC, 3, 216, 2},
        {TUFA_SIMPLE_CUBIC, 3, 126, 2},
        {TUFA_SIMPLE_CUBIC, 2, 16, 3},
        {TUFA_SIMPLE_CUBIC, 1, 24, 0.5},
        {TUFA_FACE_CENTERED_CUBIC, 3, 256, 3 * M_SQRT1_2},
        {TUFA_FACE_CENTERED_CUBIC, 3, 200, 3 * M_SQRT1_2},
        {TUFA_FACE_CENTERED_CUBIC, 2, 18, 4 * M_SQRT1_2},
    };
    tufa_context *context = test_context(backend);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const int dims = cases[i].dims, count = cases[i].count;
        tufa_particles *atoms = generate(
            context, dims, count, (tufa_scene){cases[i].arrangement, .box = 12, .mass = 3, .temperature = 2});
        double *x = swarm_read(atoms, TUFA_POSITION), kinetic;
        cr_assert_float_eq(nearest_distance(x, dims, count, 12), cases[i].nearest, 1e-12, "case %d", i);
        ASSERT_OK(context, tufa_particles_kinetic_energy(atoms, &kinetic));
        cr_assert_float_eq(kinetic, dims * (count - 1), 1e-9);
        ASSERT_FAILS(context, tufa_particles_generate(atoms, &(tufa_scene){.jitter = NAN}), TUFA_INVALID,
                     "jitter");
        free(x);
        tufa_particles_destroy(atoms);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(scenes, equal_those_of_one_cpu_thread)
{
    const int count = 10007;
    tufa_context *contexts[] = {test_context(backend),
                                test_context_with((tufa_context_options){TUFA_BACKEND_CPU, .threads = 1})};
    for (tufa_arrangement kind = 0; kind <= TUFA_FACE_CENTERED_CUBIC; kind++) {
        const tufa_scene scene = {kind, 9, .jitter = 0.2, .temperature = 1, .dipoles = true};
        tufa_particles *sets[] = {generate(contexts[0], 3, count, scene),
                                  generate(contexts[1], 3, count, scene)};
        const tufa_attribute attributes[] = {TUFA_POSITION, TUFA_VELOCITY, TUFA_DIPOLE};
        for (int i = 0; i < COUNT_OF(attributes); i++) {
            double *here = swarm_read(sets[0], attributes[i]), *there = swarm_read(sets[1], attributes[i]),
                   fourth = 0;
            for (int k = 0; k < 3 * count; k++) {
                cr_assert_eq(here[k], there[k], "arrangement %d, attribute %d, value %d", kind, attributes[i],
                             k);
                fourth += pow(here[k], 4) / (3 * count);
            }
            cr_assert(kind == TUFA_PLUMMER || attributes[i] != TUFA_VELOCITY || fabs(fourth - 3) < 0.12,
                      "not Maxwell's");
            free(here);
            free(there);
        }
        tufa_particles_destroy(sets[0]);
        tufa_particles_destroy(sets[1]);
    }
    tufa_context_destroy(contexts[0]);
    tufa_context_destroy(contexts[1]);
}

Test(cuda_sanitize, scenes_and_their_pictures)
{
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
    for (tufa_arrangement kind = 0; kind <= TUFA_FACE_CENTERED_CUBIC; kind++) {
        tufa_particles *particles =
            generate(context, 3, 1001, (tufa_scene){kind, .temperature = 1, .dipoles = true});
        ASSERT_OK(context, tufa_particles_save_png(particles, scratch_path("a.png").text,
                                                   &(tufa_projection){.period = {0, 3}}));
        tufa_particles_destroy(particles);
    }
    tufa_context_destroy(context);
}
