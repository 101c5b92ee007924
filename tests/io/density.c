/* Pictures of particles. */
#include <math.h>
#include <stdlib.h>

#include "../particles/swarm.h"
#include "files.h"

static test_image draw(tufa_particles *particles, tufa_projection *projection)
{
    const test_path path = scratch_path("density.png");
    ASSERT_OK(tufa_particles_context(particles), tufa_particles_save_png(particles, path.text, projection));
    return read_png(path.text);
}

BACKEND_TEST(density, shows_a_plummer_sphere_despite_a_stray)
{
    tufa_context *context = test_context(backend);
    tufa_particles *stars;
    ASSERT_OK(context, tufa_particles_create(context, 3, TUFA_F32, 50000, &stars));
    ASSERT_OK(context, tufa_particles_generate(stars, &(tufa_scene){.seed = 1}));
    swarm_set(stars, TUFA_POSITION, 0, (double[]){1e12, -1e12, 0});
    tufa_projection drawn = {.axis = 2};
    test_image image = draw(stars, &drawn);
    cr_assert(drawn.view[0].lo > -5 && drawn.view[0].lo < -3 && drawn.view[1].hi > 3 && drawn.view[1].hi < 5);
    cr_assert_float_eq(drawn.range.hi, 1 / M_PI, 0.08, "the central surface density is not %g",
                       drawn.range.hi);
    const int middle = image.height / 2;
    cr_assert_gt(brightness_at(&image, image.width / 2, middle),
                 brightness_at(&image, image.width / 3, middle));
    cr_assert_gt(brightness_at(&image, image.width / 3, middle), brightness_at(&image, 0, 0));
    free(image.pixels);
    tufa_particles_destroy(stars);
    tufa_context_destroy(context);
}

BACKEND_TEST(density, wraps_and_has_the_axes_of_slices)
{
    static const int pixels[3][2] = {{404, 644}, {84, 644}, {84, 404}};
    tufa_context *context = test_context(backend);
    tufa_particles *one;
    ASSERT_OK(context, tufa_particles_create(context, 3, TUFA_F64, 1, &one));
    swarm_set(one, TUFA_POSITION, 0, (double[]){31.05, -4.95, 8.05});
    for (int axis = 0; axis < 3; axis++) {
        tufa_projection drawn = {.axis = axis, .period = {10, 10, 10}};
        test_image image = draw(one, &drawn);
        cr_assert_float_eq(drawn.range.hi, 100, 1e-6);
        cr_assert_gt(brightness_at(&image, pixels[axis][0], pixels[axis][1]),
                     2 * brightness_at(&image, 0, 0));
        free(image.pixels);
    }
    tufa_particles_destroy(one);
    tufa_context_destroy(context);
}
