/* Floats are too coarse for a cluster far from the origin, so its set holds places from a point within it. */
#include <stdlib.h>

#include "job.h"

enum {
    SAMPLES = 255,
    FAR = 16, /* of the cluster's widths */
};

static int compare_doubles(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* By a sample's quartiles, which strays do not move. */
static bool find_far_middle(double (*positions)[3], int64_t count, double middle[3])
{
    double width = 0, distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        double sample[SAMPLES];
        for (int i = 0; i < SAMPLES; i++)
            sample[i] = positions[i * count / SAMPLES][axis];
        qsort(sample, SAMPLES, sizeof *sample, compare_doubles);
        middle[axis] = sample[SAMPLES / 2];
        width = fmax(width, sample[3 * SAMPLES / 4] - sample[SAMPLES / 4]);
        distance = fmax(distance, fabs(middle[axis]));
    }
    return distance > FAR * width;
}

static void shift(double (*positions)[3], int64_t count, double sign, const double by[3])
{
    for (int64_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            positions[i][axis] += sign * by[axis];
}

void choose_origin(particle_job *job)
{
    const int64_t count = tufa_particles_count(job->particles);
    if (job->options->precision == TUFA_F64 || is_periodic(&job->domain) || !count)
        return;
    tufa_particles *exact;
    double (*positions)[3] = allocate_vectors(job), middle[3];
    check(job->host, tufa_particles_create(job->host, 3, TUFA_F64, count, &exact));
    check(job->host, tufa_particles_import(exact, job->table));
    check(job->host, tufa_particles_read(exact, TUFA_POSITION, positions, nullptr));
    if (find_far_middle(positions, count, middle)) {
        for (int axis = 0; axis < 3; axis++)
            job->origin[axis] = middle[axis];
        shift(positions, count, -1, job->origin);
        check(job->context, tufa_particles_write(job->particles, TUFA_POSITION, positions, nullptr));
    }
    tufa_particles_destroy(exact);
    tufa_memory_free(job->host, positions);
}

void export_positions(const particle_job *job)
{
    if (job->origin[0] == 0 && job->origin[1] == 0 && job->origin[2] == 0) {
        check(job->context, tufa_particles_export(job->particles, TUFA_POSITION, job->table));
        return;
    }
    const int64_t count = tufa_particles_count(job->particles);
    double (*positions)[3] = allocate_vectors(job);
    check(job->context, tufa_particles_read(job->particles, TUFA_POSITION, positions, nullptr));
    shift(positions, count, 1, job->origin);
    tufa_particles *exact;
    check(job->host, tufa_particles_create(job->host, 3, TUFA_F64, count, &exact));
    check(job->host, tufa_particles_write(exact, TUFA_POSITION, positions, nullptr));
    check(job->host, tufa_particles_export(exact, TUFA_POSITION, job->table));
    tufa_particles_destroy(exact);
    tufa_memory_free(job->host, positions);
}
