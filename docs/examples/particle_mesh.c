/* The electric field in a neutral ball of charged particles, by particle-mesh: deposit the charge on a grid
 * that covers just the ball, solve for the potential, and interpolate its slope back. The charges are chosen
 * so that the potential is (1 - r^2)^4.
 *   cc particle_mesh.c -o particle_mesh $(pkg-config --cflags --libs tufa) */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <tufa/tufa.h>

enum {
    ACROSS = 64, /* particles along a diameter */
    SITES = ACROSS * ACROSS * ACROSS,
};

static double positions[SITES][3], charges[SITES], fields[SITES][3];
static tufa_context *context;
static tufa_attribute charge, electric_field;

static void check(tufa_status status)
{
    if (status != TUFA_OK) {
        fprintf(stderr, "%s\n", tufa_context_error(context));
        exit(EXIT_FAILURE);
    }
}

static double square(const double v[3])
{
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

static tufa_particles *create_ball(void)
{
    int count = 0;
    for (int site = 0; site < SITES; site++) {
        for (int axis = 0, rest = site; axis < 3; axis++, rest /= ACROSS)
            positions[count][axis] = (2 * (rest % ACROSS) + 1.0) / ACROSS - 1;
        const double r2 = square(positions[count]);
        charges[count] = 24 * (1 - r2) * (1 - r2) * (1 - 3 * r2) * 8 / SITES;
        count += r2 < 1;
    }
    tufa_particles *ball = NULL;
    check(tufa_particles_create(context, 3, TUFA_F64, count, &ball));
    check(tufa_particles_define(ball, "charge", TUFA_F64, 1, &charge));
    check(tufa_particles_define(ball, "electric_field", TUFA_F64, 3, &electric_field));
    check(tufa_particles_write(ball, TUFA_POSITION, positions, NULL));
    check(tufa_particles_write(ball, charge, charges, NULL));
    return ball;
}

/* Solves -div grad u = density, and writes -grad u. No field leaves a neutral ball, which is what the
 * solver's default boundaries say. */
static void solve_poisson(const tufa_field *density, double h, tufa_field *slope)
{
    tufa_grid *grid = tufa_field_grid(density);
    tufa_diffusion *poisson = NULL;
    tufa_field *potential = NULL;
    check(tufa_field_create(grid, TUFA_F64, 1, &potential));
    check(tufa_diffusion_create(grid, &(tufa_diffusion_options){.spacing = {h, h, h}}, &poisson));
    check(tufa_diffusion_solve(poisson, potential, density, NULL, NULL));
    check(tufa_diffusion_flux(poisson, potential, slope));
    tufa_diffusion_destroy(poisson);
    tufa_field_destroy(potential);
}

/* Returns the number of cells. Their memory goes back to the pool, for particles or the next grid to take. */
static int64_t compute_field(tufa_particles *ball, double h)
{
    const tufa_coupling cells = {.cloud = TUFA_TRIANGULAR_CLOUD, .spacing = {h, h, h}};
    tufa_coupling by_volume = cells;
    by_volume.factor = 1 / (h * h * h);
    tufa_grid *grid = NULL;
    tufa_field *density = NULL, *slope = NULL;
    check(tufa_grid_from_particles(ball, &cells, NULL, &grid));
    check(tufa_field_create(grid, TUFA_F64, 1, &density));
    check(tufa_field_create(grid, TUFA_F64, 3, &slope));

    check(tufa_particles_deposit(ball, charge, density, &by_volume));
    solve_poisson(density, h, slope);
    check(tufa_particles_interpolate(ball, electric_field, slope, &cells));

    const int64_t count = tufa_grid_active_count(grid);
    tufa_field_destroy(density);
    tufa_field_destroy(slope);
    tufa_grid_destroy(grid);
    return count;
}

/* The root mean square of the error over that of the exact field, 8 (1 - r^2)^3 x. */
static double relative_error(const tufa_particles *ball)
{
    double errors = 0, sizes = 0;
    check(tufa_particles_read(ball, electric_field, fields, NULL));
    for (int64_t i = 0; i < tufa_particles_count(ball); i++) {
        for (int axis = 0; axis < 3; axis++) {
            const double exact = 8 * pow(1 - square(positions[i]), 3) * positions[i][axis];
            errors += pow(fields[i][axis] - exact, 2);
            sizes += pow(exact, 2);
        }
    }
    return sqrt(errors / sizes);
}

int main(void)
{
    check(tufa_context_create(NULL, &context));
    tufa_particles *ball = create_ball();
    for (int cells = 8; cells <= 32; cells *= 2) {
        const long long covered = compute_field(ball, 1.0 / cells);
        printf("spacing 1/%d: %lld cells, error %.1f %%\n", cells, covered, 100 * relative_error(ball));
    }
    tufa_particles_destroy(ball);
    tufa_context_destroy(context);
    return 0;
}
