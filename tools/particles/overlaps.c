/* Parts random particles, since no time step is short enough for those that overlap. */
#include "job.h"

enum {
    MAX_MOVES = 200,
};

/* In units of the repulsion's sigma and epsilon. The gentle force is common between a liquid's atoms. */
constexpr double repulsion_reach = 1.122462;
constexpr double gentle_force = 150;
constexpr double mobility = 1e-3;
constexpr double longest_move = 0.1;

/* Moves each particle a little along its force, and returns whether all forces were gentle. */
static bool give_way(const particle_job *job, double sigma, double (*positions)[3], double (*forces)[3])
{
    check(job->context, tufa_particles_read(job->particles, TUFA_FORCE, forces, nullptr));
    const int64_t count = tufa_particles_count(job->particles);
    double strongest = 0;
    for (int64_t i = 0; i < count; i++) {
        const double *f = forces[i], force = sigma * sqrt(f[0] * f[0] + f[1] * f[1] + f[2] * f[2]);
        const double share = sigma * sigma * fmin(mobility, longest_move / force);
        for (int axis = 0; axis < 3; axis++)
            positions[i][axis] += share * f[axis];
        strongest = fmax(strongest, force);
    }
    check(job->context, tufa_particles_write(job->particles, TUFA_POSITION, positions, nullptr));
    return strongest < gentle_force;
}

void part_particles(const particle_job *job, double edge)
{
    const int64_t count = tufa_particles_count(job->particles);
    const double room = fmin(0.95 * edge / cbrt((double)count), 0.4 * edge);
    const double sigma = job->law->short_range ? fmin(job->params.sigma, room) : room;
    const tufa_verlet_options reach = {repulsion_reach * sigma, TUFA_NO_SKIN, job->domain};
    tufa_lj *repulsion = open_lj(job, &reach, &(tufa_lj_options){.sigma = sigma});
    double (*positions)[3] = allocate_vectors(job), (*forces)[3] = allocate_vectors(job);
    check(job->context, tufa_particles_read(job->particles, TUFA_POSITION, positions, nullptr));
    int moves = 0;
    for (bool parted = false; !parted && moves < MAX_MOVES; moves++) {
        check(job->context, tufa_lj_compute(repulsion, nullptr));
        parted = give_way(job, sigma, positions, forces);
    }
    say("pushed the random particles about %.2g apart, in %d moves", 0.9 * sigma, moves);
    tufa_memory_free(job->host, positions);
    tufa_memory_free(job->host, forces);
    tufa_lj_destroy(repulsion);
}
