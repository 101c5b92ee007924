/* Vector lanes take different targets, so each sum runs in the plain order. */
#include "direct.h"

#include <math.h>
#include <tufa/base.h>

#include "clones.h"

enum {
    LANES = BENCH_SAMPLE_GRANULE,
};

/* Rounding coordinates to float can move a squared distance by this times the box and the cutoff. */
constexpr double doubt = 5e-7;

typedef struct {
    double x, y, z;
} vector;

typedef struct {
    double place[LANES], position[3][LANES], dipole[3][LANES];
    double sums[2][3][LANES];
} lanes;

TUFA_INLINE double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

TUFA_INLINE void add(double sum[3][LANES], int lane, double factor, vector v)
{
    sum[0][lane] += factor * v.x;
    sum[1][lane] += factor * v.y;
    sum[2][lane] += factor * v.z;
}

/* A Newton step from float's answer leaves an error of 1e-14, in a third of the time of double's own root. */
TUFA_INLINE double inverse_root(double square)
{
    const double guess = 1 / sqrtf((float)square);
    return guess * (1.5 - 0.5 * square * guess * guess);
}

TUFA_INLINE double nearest_image(double offset, double box)
{
    return offset - box * rint(offset * (1 / box));
}

/* Adds the force, and the field from which the torque follows. */
TUFA_INLINE void add_dipole(lanes *group, int lane, const double source[3], vector r, double inverse)
{
    const vector own = {group->dipole[0][lane], group->dipole[1][lane], group->dipole[2][lane]};
    const vector other = {source[0], source[1], source[2]};
    const double inverse2 = inverse * inverse, inverse3 = inverse2 * inverse, scale = 3 * inverse3 * inverse2;
    add(group->sums[0], lane, scale * (dot(own, other) - 5 * dot(own, r) * dot(other, r) * inverse2), r);
    add(group->sums[0], lane, scale * dot(other, r), own);
    add(group->sums[0], lane, scale * dot(own, r), other);
    add(group->sums[1], lane, scale * dot(other, r), r);
    add(group->sums[1], lane, -inverse3, other);
}

TUFA_INLINE void add_source(bench_law law, const bench_sources *sources, int64_t source, lanes *group,
                            int lane)
{
    const double *from = sources->positions[source];
    vector r = {group->position[0][lane] - from[0], group->position[1][lane] - from[1],
                group->position[2][lane] - from[2]};
    const bool short_range = law == BENCH_LENNARD_JONES || law == BENCH_NEIGHBORS;
    if (short_range)
        r = (vector){nearest_image(r.x, sources->box), nearest_image(r.y, sources->box),
                     nearest_image(r.z, sources->box)};
    const double square = dot(r, r), reach = short_range ? sources->cutoff * sources->cutoff : INFINITY;
    const bool counts = (group->place[lane] != (double)source) & (square < reach);
    const double inverse = counts ? inverse_root(square) : 0, inverse3 = inverse * inverse * inverse;
    const double inverse6 = inverse3 * inverse3;
    switch (law) {
    case BENCH_GRAVITY: add(group->sums[0], lane, -sources->masses[source] * inverse3, r); break;
    case BENCH_DIPOLES: add_dipole(group, lane, sources->dipoles[source], r, inverse); break;
    case BENCH_LENNARD_JONES:
        add(group->sums[0], lane, 24 * inverse6 * (2 * inverse6 - 1) * inverse * inverse, r);
        break;
    case BENCH_NEIGHBORS:
        add(group->sums[0], lane, counts ? 1 : 0, (vector){1, (double)source, 0});
        group->sums[0][2][lane] += fabs(square - reach) < doubt * sources->box * sources->cutoff ? 1 : 0;
        break;
    }
}

TUFA_INLINE void add_sources_as(bench_law law, bench_sources sources, lanes *group)
{
    for (int64_t source = 0; source < sources.count; source++)
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++)
            add_source(law, &sources, source, group, lane);
}

/* Each law gets its own loop, with no test inside. */
FOR_EACH_PROCESSOR static void add_sources(const bench_sources *sources, lanes *restrict group)
{
    switch (sources->law) {
    case BENCH_GRAVITY: add_sources_as(BENCH_GRAVITY, *sources, group); break;
    case BENCH_DIPOLES: add_sources_as(BENCH_DIPOLES, *sources, group); break;
    case BENCH_LENNARD_JONES: add_sources_as(BENCH_LENNARD_JONES, *sources, group); break;
    case BENCH_NEIGHBORS: add_sources_as(BENCH_NEIGHBORS, *sources, group); break;
    }
}

static void sum_group(const bench_sources *sources, bench_target targets[LANES])
{
    lanes group = {};
    for (int lane = 0; lane < LANES; lane++) {
        const int64_t place = targets[lane].place;
        group.place[lane] = (double)place;
        for (int axis = 0; axis < 3; axis++) {
            group.position[axis][lane] = sources->positions[place][axis];
            group.dipole[axis][lane] = sources->dipoles ? sources->dipoles[place][axis] : 0;
        }
    }
    add_sources(sources, &group);
    for (int lane = 0; lane < LANES; lane++)
        for (int axis = 0; axis < 3; axis++) {
            const int next = (axis + 1) % 3, last = (axis + 2) % 3;
            targets[lane].sums[0][axis] = group.sums[0][axis][lane];
            targets[lane].sums[1][axis] = group.dipole[next][lane] * group.sums[1][last][lane] -
                                          group.dipole[last][lane] * group.sums[1][next][lane];
        }
}

void bench_sum_directly(const bench_sources *sources, bench_target *targets, int count, int threads)
{
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int first = 0; first < count; first += LANES)
        sum_group(sources, targets + first);
}
