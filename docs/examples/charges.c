/* A first pair callback: screened forces between charges, here around a vacancy in a salt crystal.
 *   cc charges.c -o charges $(pkg-config --cflags --libs tufa) */
#include <tufa/kernel.h>

#if TUFA_ONCE
typedef struct {
    double screening; /* the inverse of its length */
} charges_params;
#endif

/* The input is the charge. The sums are the force, and the particle's half of each pair's energy. */
TUFA_PAIRWISE(charges, charges_params, .inputs = 1, .sums = 4)
{
    const tufa_real distance = tufa_sqrt(distance2), decay = (tufa_real)params->screening * distance;
    const tufa_real energy = self[0] * other[0] * TUFA_MATH(exp)(-decay) / distance;
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++)
        sums[axis] += energy * (1 + decay) / distance2 * separation[axis];
    sums[3] += energy / 2;
}

#if TUFA_HOST
#include <stdio.h>
#include <tufa/tufa.h>

enum {
    EDGE = 8,
    COUNT = EDGE * EDGE * EDGE - 1, /* the last site stays empty */
};

static tufa_status make_crystal(tufa_context *context, tufa_particles **ions, tufa_attribute *charge)
{
    static double positions[COUNT][3], signs[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const int site[3] = {i % EDGE, i / EDGE % EDGE, i / EDGE / EDGE};
        for (int axis = 0; axis < 3; axis++)
            positions[i][axis] = site[axis];
        signs[i] = (site[0] + site[1] + site[2]) % 2 ? -1 : 1;
    }
    tufa_status status = tufa_particles_create(context, 3, TUFA_F32, COUNT, ions);
    status = status ? status : tufa_particles_define(*ions, "charge", TUFA_I8, 1, charge);
    status = status ? status : tufa_particles_write(*ions, *charge, signs, NULL);
    return status ? status : tufa_particles_write(*ions, TUFA_POSITION, positions, NULL);
}

int main(void)
{
    tufa_context *context = NULL;
    tufa_particles *ions = NULL;
    tufa_verlet_list *list = NULL;
    tufa_pairs *pairs = NULL;
    const tufa_verlet_options reach = {.cutoff = 3.5, .domain = tufa_periodic_box(EDGE, EDGE, EDGE)};
    tufa_pair_bindings bindings = {.sums = {{TUFA_REPLACE, TUFA_FORCE, 0},
                                            {TUFA_REPLACE, TUFA_FORCE, 1},
                                            {TUFA_REPLACE, TUFA_FORCE, 2}}};
    static double totals[4], forces[COUNT][3];
    const bool failed = tufa_context_create(NULL, &context) ||
                        make_crystal(context, &ions, &bindings.inputs[0].attribute) ||
                        tufa_verlet_list_create(ions, &reach, &list) ||
                        tufa_pairs_create(list, &charges, &bindings, &pairs) ||
                        tufa_pairs_run(pairs, &(charges_params){.screening = 2}, totals) ||
                        tufa_particles_read(ions, TUFA_FORCE, forces, NULL);
    if (failed)
        fprintf(stderr, "%s\n", tufa_context_error(context));
    else
        printf("energy %.1f; the ion beside the vacancy feels %.3f\n", totals[3], forces[COUNT - 1][0]);
    tufa_pairs_destroy(pairs);
    tufa_verlet_list_destroy(list);
    tufa_particles_destroy(ions);
    tufa_context_destroy(context);
    return failed;
}
#endif
