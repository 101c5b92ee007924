/* Generated particles. */
#include "core/reduce.h"
#include "io/scene_elements.h"

tufa_scene tufa_scene_melt(void)
{
    return (tufa_scene){.arrangement = TUFA_FACE_CENTERED_CUBIC, .density = 0.8442, .temperature = 1.44};
}

double tufa_scene_box(const tufa_scene *scene, int dims, int64_t count)
{
    if (scene->box != 0)
        return scene->box;
    const double volume = (double)count / (scene->density != 0 ? scene->density : 1);
    return dims == 3 ? cbrt(volume) : dims == 2 ? sqrt(volume) : volume;
}

static tufa_status check_scene(const tufa_particles *particles, const tufa_scene *scene)
{
    const struct {
        const char *name;
        double value;
    } members[] = {{"box", scene->box},
                   {"density", scene->density},
                   {"jitter", scene->jitter},
                   {"mass", scene->mass},
                   {"temperature", scene->temperature}};
    tufa_context *context = particles->context;
    for (size_t i = 0; i < sizeof members / sizeof *members; i++)
        if (!isfinite(members[i].value) || members[i].value < 0)
            return TF_FAIL(context, TUFA_INVALID, "a scene's %s must be finite and not negative, unlike %g",
                           members[i].name, members[i].value);
    if ((unsigned)scene->arrangement > TUFA_FACE_CENTERED_CUBIC)
        return TF_FAIL(context, TUFA_INVALID, "there is no arrangement %d", (int)scene->arrangement);
    if (scene->box != 0 && scene->density != 0)
        return TF_FAIL(context, TUFA_INVALID, "a scene takes a box or a density, not both");
    if (scene->arrangement == TUFA_PLUMMER && particles->dims != 3)
        return TF_FAIL(context, TUFA_INVALID, "a Plummer sphere needs a 3D set");
    return TUFA_OK;
}

static void size_lattice(scene_args *args)
{
    const int64_t basis = args->scene.arrangement == TUFA_FACE_CENTERED_CUBIC ? 1 << (args->dims - 1) : 1;
    args->cells = (int64_t)pow((double)args->count / (double)basis, 1.0 / args->dims) - 1;
    while (args->sites < args->count) {
        args->cells++;
        args->sites = basis;
        for (int axis = 0; axis < args->dims; axis++)
            args->sites *= args->cells;
    }
}

/* Takes the mean off an attribute. Unless `squares` is 0, it then scales it to that sum of squares. */
static tufa_status center(const tufa_particles *particles, spread_args *args, tufa_attribute attribute,
                          double squares)
{
    tufa_context *context = particles->context;
    double sums[SPREAD_COLUMNS];
    args->values = tf_particles_column(particles, attribute);
    TF_TRY(TF_FOR_EACH(context, sum_spread, args->rows, args));
    TF_TRY(tf_reduce_rows(context, TUFA_SUM, args->partials, args->rows, SPREAD_COLUMNS, sums));
    for (int axis = 0; axis < 3; axis++) {
        args->mean[axis] = sums[axis] / (double)args->count;
        sums[3] -= sums[axis] * args->mean[axis];
    }
    args->scale = squares > 0 ? sqrt(squares / sums[3]) : 1;
    return TF_FOR_EACH(context, center_and_scale, args->count, args);
}

static tufa_status place(const tufa_particles *particles, scene_args *args, spread_args *spread)
{
    tufa_context *context = particles->context;
    switch (args->scene.arrangement) {
    case TUFA_PLUMMER:
        TF_TRY(TF_FOR_EACH(context, place_in_plummer, args->count, args));
        TF_TRY(center(particles, spread, TUFA_POSITION, 0));
        return center(particles, spread, TUFA_VELOCITY, 0);
    case TUFA_UNIFORM_CUBE: return TF_FOR_EACH(context, place_in_cube, args->count, args);
    default: size_lattice(args); return TF_FOR_EACH(context, place_on_lattice, args->count, args);
    }
}

static tufa_status generate(tufa_particles *particles, const tufa_scene *scene, spread_args *spread)
{
    tufa_context *context = particles->context;
    if (scene->arrangement == TUFA_PLUMMER || scene->temperature > 0)
        TF_TRY(tf_particles_store(particles, TUFA_VELOCITY));
    if (scene->dipoles)
        TF_TRY(tf_particles_store(particles, TUFA_DIPOLE));
    if (scene->mass != 1 || tufa_particles_describe(particles, TUFA_MASS).stored)
        TF_TRY(tufa_particles_fill(particles, TUFA_MASS, scene->mass));
    scene_args args = {
        .scene = *scene,
        .dims = particles->dims,
        .count = particles->count,
        .places = particles->places,
        .position = tf_particles_column(particles, TUFA_POSITION),
        .velocity = tf_particles_column(particles, TUFA_VELOCITY),
        .dipole = tf_particles_column(particles, TUFA_DIPOLE),
    };
    TF_TRY(place(particles, &args, spread));
    if (scene->temperature > 0) {
        const double freedoms = (double)args.dims * (double)(args.count - 1);
        TF_TRY(TF_FOR_EACH(context, draw_thermal_velocity, args.count, &args));
        TF_TRY(center(particles, spread, TUFA_VELOCITY, freedoms * scene->temperature / scene->mass));
    }
    return scene->dipoles ? TF_FOR_EACH(context, draw_unit_dipole, args.count, &args) : TUFA_OK;
}

tufa_status tufa_particles_generate(tufa_particles *particles, const tufa_scene *scene)
{
    const double started = tf_clock();
    tufa_context *context = particles->context;
    const int64_t count = particles->count;
    TF_TRY(check_scene(particles, scene));
    if (count == 0)
        return TUFA_OK;
    tufa_scene settled = *scene;
    settled.box = tufa_scene_box(scene, particles->dims, count);
    settled.mass = scene->arrangement == TUFA_PLUMMER ? 1 / (double)count : scene->mass > 0 ? scene->mass : 1;
    settled.temperature = scene->arrangement == TUFA_PLUMMER ? 0 : scene->temperature;

    spread_args spread = {.count = count, .rows = tf_divide_up(count, TF_CHUNK_ITEMS)};
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, spread.rows, SPREAD_COLUMNS * sizeof(double),
                       &spread.partials));
    const tufa_status status =
        tf_particles_finish(particles, started, generate(particles, &settled, &spread));
    tufa_memory_free(context, spread.partials);
    return status;
}
