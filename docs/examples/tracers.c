/* Tracers carried through a rock by the flow computed in its pores. It shows interpolation, drifts, totals,
 * and particles that take over the memory of a flow.
 *   cc tracers.c -o tracers $(pkg-config --cflags --libs tufa) */
#include <stdio.h>
#include <stdlib.h>

#include <tufa/tufa.h>

enum {
    EDGE = 40,
    STEPS = 100,
};

static tufa_context *context;

static void check(tufa_status status)
{
    if (status != TUFA_OK) {
        fprintf(stderr, "%s\n", tufa_context_error(context));
        exit(EXIT_FAILURE);
    }
}

/* The steady velocity in a periodic pack of spheres, driven along x. */
static tufa_field *solve_flow(const tufa_volume *rock)
{
    tufa_grid *pores = NULL;
    tufa_flow *flow = NULL;
    tufa_field *velocity = NULL;
    check(tufa_grid_from_mask(context, &(tufa_grid_options){.periodic = {true, true, true}}, &rock->array,
                              &pores));
    check(tufa_field_create(pores, TUFA_F32, 3, &velocity));
    check(tufa_flow_create(pores, &(tufa_flow_options){.viscosity = 0.5, .force = {1e-4}, .creeping = true},
                           &flow));
    check(tufa_flow_run(flow, 600));
    check(tufa_flow_measure(flow, TUFA_FLUID_VELOCITY, velocity));
    tufa_flow_destroy(flow);
    tufa_grid_destroy(pores);
    return velocity;
}

/* One at the centre of each pore cell. */
static tufa_particles *seed_tracers(const tufa_volume *rock)
{
    static float centers[EDGE * EDGE * EDGE][3];
    const uint8_t *is_pore = rock->array.data;
    int count = 0;
    for (int cell = 0; cell < EDGE * EDGE * EDGE; cell++) {
        for (int axis = 0, rest = cell; axis < 3; axis++, rest /= EDGE)
            centers[count][axis] = (float)(rest % EDGE) + 0.5F;
        count += is_pore[cell];
    }
    tufa_particles *tracers = NULL;
    check(tufa_particles_create(context, 3, TUFA_F32, count, &tracers));
    check(tufa_particles_write(tracers, TUFA_POSITION, centers, &(tufa_particle_format){.type = TUFA_F32}));
    return tracers;
}

/* Tracers that fill the pores evenly move, on average, with the mean velocity there. */
static void carry(tufa_particles *tracers, const tufa_field *velocity)
{
    tufa_field_summary along_x;
    double start[3], end[3];
    check(tufa_field_summarize(velocity, 0, &along_x));
    const double mean = along_x.sum / (double)tufa_grid_active_count(tufa_field_grid(velocity));
    const double dt = 0.25 / along_x.max;

    check(tufa_particles_center_of_mass(tracers, start, NULL));
    for (int step = 0; step < STEPS; step++) {
        /* Clipping makes the solid read as at rest. */
        check(tufa_particles_interpolate(tracers, TUFA_VELOCITY, velocity, &(tufa_coupling){.clip = true}));
        check(tufa_particles_drift(tracers, dt));
    }
    check(tufa_particles_center_of_mass(tracers, end, NULL));
    printf("%lld tracers moved %.1f cells on average; the mean flow moves %.1f\n",
           (long long)tufa_particles_count(tracers), end[0] - start[0], mean * dt * STEPS);
}

int main(void)
{
    tufa_volume *rock = NULL;
    check(tufa_context_create(NULL, &context));
    check(tufa_volume_generate(context, TUFA_GEOMETRY_PACK, 3, (int32_t[]){EDGE, EDGE, EDGE}, &rock));

    tufa_field *velocity = solve_flow(rock);
    const tufa_memory_report before = tufa_memory_query(context, tufa_context_space(context));
    tufa_particles *tracers = seed_tracers(rock);
    carry(tracers, velocity);
    const tufa_memory_report after = tufa_memory_query(context, tufa_context_space(context));
    printf("they took %zu KiB, and the pool's peak %s\n", after.by_owner[TUFA_OWNER_PARTICLES].peak / 1024,
           after.total.peak > before.total.peak ? "rose" : "stayed where the flow had left it");

    tufa_particles_destroy(tracers);
    tufa_field_destroy(velocity);
    tufa_volume_destroy(rock);
    tufa_context_destroy(context);
    return 0;
}
