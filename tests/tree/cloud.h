/* Particle sets of awkward shapes, each with a copy on the host of what the set holds. */
#ifndef TESTS_TREE_CLOUD_H
#define TESTS_TREE_CLOUD_H

#include "support.h"

/* For inner loops: a cr_assert formats its message even when it passes. */
#define REQUIRE(condition, ...)          \
    do {                                 \
        if (!(condition))                \
            cr_assert_fail(__VA_ARGS__); \
    } while (0)

typedef enum {
    UNIFORM,
    PLUMMER,
    FLAT,         /* a sheet, a thousandth as thick as it is wide */
    TWO_CLUSTERS, /* of very different sizes */
    OUTLIER,      /* a cube, and one particle 1e12 away */
    REMOTE,       /* a cube 1e6 from the origin; in float, many particles coincide */
    NESTED,       /* clusters within clusters, over 15 orders of magnitude */
    SITES,        /* few points with whole coordinates, so that many distances are equal */
    ONE_POINT,
    SHAPE_COUNT,
} cloud_shape;

typedef enum {
    EVEN_MASSES,    /* within a factor of 3 */
    UNEQUAL_MASSES, /* over 12 orders of magnitude */
    MOSTLY_MASSLESS,
} cloud_masses;

/* Zero selects a default: 3D, float, and units of 1. */
typedef struct {
    cloud_shape shape;
    int count, dims;
    tufa_type type;
    cloud_masses masses;
    bool aligned; /* the dipoles */
    bool sorted;  /* so that slots differ from places */
    double length, mass, moment;
} cloud_spec;

typedef struct {
    tufa_context *context;
    tufa_particles *particles;
    int count, dims;
    double (*at)[3], (*mass)[3], (*dipole)[3]; /* as cloud_read gives them */
} cloud;

cloud cloud_create(tufa_context *context, cloud_spec spec);
void cloud_destroy(cloud *set);

/* An attribute by place, with each particle's components padded to three by zeros, for free(). */
void *cloud_read(const cloud *set, tufa_attribute attribute);

/* Sets one particle's components, in the set alone. */
void cloud_set(const cloud *set, tufa_attribute attribute, int place, const double *values);

double distance_between(const double a[3], const double b[3]);

#endif
