/* What the particle cases share: generated particles in a context of their own, and the means to check them.
 */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "direct.h"
#include "timing.h"

enum {
    BENCH_MAX_BUFFERS = 12,
};

typedef struct {
    const bench_suite *suite;
    tufa_context *context;
    tufa_particles *particles;
    int64_t count;
    double box; /* the edge of the cube that the particles fill, unless they are a Plummer sphere */
    bench_cloud cloud;
    bench_variant variant;
    bench_result *result;
    void *buffers[BENCH_MAX_BUFFERS]; /* outside the pool, so that they do not count towards its peak */
    int buffer_count;
} bench_trial;

typedef struct {
    tufa_scene (*scene)(void); /* its arrangement is what the geometry "lattice" stands for */
    tufa_status (*measure)(bench_trial *trial);
} bench_workload;

extern const bench_workload bench_gravity, bench_dipoles, bench_cell_list, bench_melt, bench_reductions;

typedef struct {
    bench_target *targets;
    int count;
} bench_targets;

/* These give host memory that lasts as long as the trial: zeroed items, or an attribute's doubles by place.
 */
tufa_status bench_trial_allocate(bench_trial *trial, int64_t count, size_t size, void *memory);
tufa_status bench_trial_read(bench_trial *trial, tufa_attribute attribute, void *values);

/* Sums a law directly at a random sample of the particles: as many as take about a second, within limits. The
 * caller gives only the law, and the cutoff if it has one. */
tufa_status bench_trial_sample(bench_trial *trial, bench_sources sources, bench_targets *sample);

/* The root mean square of the errors in one of the sample's two vectors, over that of the vectors. */
tufa_status bench_trial_rms_error(bench_trial *trial, const bench_targets *sample, int vector,
                                  tufa_attribute attribute, double *error);

/* Sets the result's bytes to the pool's peak so far, so it comes before reading, which takes scratch. */
void bench_trial_weigh(bench_trial *trial);

/* Whether runs take long enough for a few to do. */
bool bench_trial_is_large(const bench_trial *trial);

/* Gives the median seconds of one call, of work that can be repeated. */
tufa_status bench_trial_time(const bench_trial *trial, tufa_status (*call)(void *state), void *state,
                             double *seconds);

/* Appends to the result's figures. */
void bench_trial_note(bench_trial *trial, const char *key, const char *words, double value);

#endif
