/* Plain sums over all particles, in double, at a sample of them: what the particle cases are checked against.
 */
#ifndef BENCH_DIRECT_H
#define BENCH_DIRECT_H

#include <stdint.h>

enum {
    BENCH_SAMPLE_GRANULE = 16,
    BENCH_MAX_SAMPLES = 8192,
};

/* Each law gives a particle up to two vectors. */
typedef enum {
    BENCH_GRAVITY,       /* the acceleration */
    BENCH_DIPOLES,       /* the force and the torque */
    BENCH_LENNARD_JONES, /* the force */
    BENCH_NEIGHBORS,     /* those within the cutoff: how many, their places' sum, and how many are in doubt */
} bench_law;

typedef struct {
    bench_law law;
    int64_t count;
    const double (*positions)[3];
    const double *masses;       /* for gravity */
    const double (*dipoles)[3]; /* for dipoles */
    double box, cutoff;         /* for the other two, whose box is a periodic cube */
} bench_sources;

typedef struct {
    int64_t place;
    double sums[2][3];
} bench_target;

/* Fills in the sums, for a multiple of BENCH_SAMPLE_GRANULE targets. */
void bench_sum_directly(const bench_sources *sources, bench_target *targets, int count, int threads);

#endif
