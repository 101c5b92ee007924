/* A particle set: one array for each component of each attribute, from the context's pool.
 *
 * A particle has three numbers. Its *id* never changes and is never reused. Its *place* is its position in
 * the user's order, the order in which the particles that remain were added; values go in and out by place.
 * Its *slot* is where it is stored, which sorting changes. */
#ifndef TUFA_PARTICLES_H
#define TUFA_PARTICLES_H

#include <tufa/context.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_PARTICLES = 1000000000,
    TUFA_MAX_ATTRIBUTES = 64,
    TUFA_MAX_ATTRIBUTE_COMPONENTS = 16,
};

typedef struct tufa_particles tufa_particles;

/* One of the names below, or what tufa_particles_define returned. */
typedef int tufa_attribute;

/* These have the set's type. Each but the position takes memory only once it is written or computed; until
 * then masses are 1, and all else is 0. */
enum {
    TUFA_POSITION, /* this and the next three have a component for each dimension */
    TUFA_VELOCITY,
    TUFA_ACCELERATION,
    TUFA_FORCE,
    TUFA_MASS,
    TUFA_POTENTIAL, /* the energy that a unit mass has there */
    TUFA_DIPOLE,    /* this and the next two have three components */
    TUFA_TORQUE,
    TUFA_ANGULAR_VELOCITY,
    TUFA_FIRST_OWN_ATTRIBUTE,
};

typedef struct {
    const char *name;
    tufa_type type;
    int components; /* 0: the set has no such attribute */
    bool stored;    /* false while it holds its default and takes no memory */
} tufa_attribute_info;

/* Describes an array of one attribute's values. Where a call takes NULL in its place, the array holds
 * doubles for all particles, on the host, with each particle's components together. */
typedef struct {
    tufa_type type;
    tufa_space space;
    bool planar;          /* all of component 0 comes first, then all of component 1 */
    int64_t first, count; /* the places that it covers; a count of 0 reaches to the last */
} tufa_particle_format;

/* Creates a set of `count` particles at the origin, in 1 to 3 dimensions, of type TUFA_F32 or TUFA_F64. */
tufa_status tufa_particles_create(tufa_context *context, int dims, tufa_type type, int64_t count,
                                  tufa_particles **particles);

/* Gives up the handle; the set lasts as long as the trees and lists that use it do. */
void tufa_particles_destroy(tufa_particles *particles);

/* Returns the set as a second handle, which needs a tufa_particles_destroy of its own. */
tufa_particles *tufa_particles_retain(tufa_particles *particles);

/* What the set was created with, and the number of particles now. */
tufa_context *tufa_particles_context(const tufa_particles *particles);
int tufa_particles_dims(const tufa_particles *particles);
tufa_type tufa_particles_type(const tufa_particles *particles);
int64_t tufa_particles_count(const tufa_particles *particles);

/* The seconds that the last reduction, sort, force or step on this set took, waiting for the device too. */
double tufa_particles_seconds(const tufa_particles *particles);

/* Adds an attribute of zeros, of any type, under a name of up to 63 bytes. If the set already has one of this
 * name, type and size, that one is returned as it is. */
tufa_status tufa_particles_define(tufa_particles *particles, const char *name, tufa_type type, int components,
                                  tufa_attribute *attribute);

/* The attribute with a name, such as "velocity", or -1. */
tufa_attribute tufa_particles_find(const tufa_particles *particles, const char *name);

/* Attributes are numbered from 0 without gaps. */
tufa_attribute_info tufa_particles_describe(const tufa_particles *particles, tufa_attribute attribute);

/* Copy values in and out, by place. Types are converted as tufa_value_store does. */
tufa_status tufa_particles_write(tufa_particles *particles, tufa_attribute attribute, const void *values,
                                 const tufa_particle_format *format);
tufa_status tufa_particles_read(const tufa_particles *particles, tufa_attribute attribute, void *values,
                                const tufa_particle_format *format);

/* Sets every component of every particle. */
tufa_status tufa_particles_fill(tufa_particles *particles, tufa_attribute attribute, double value);

/* Copies each place's id to a host array. Ids count up from 0 as particles are added. */
tufa_status tufa_particles_read_ids(const tufa_particles *particles, int64_t *ids);

/* Adds particles with default values at the last places. */
tufa_status tufa_particles_add(tufa_particles *particles, int64_t count);

/* Removes the particles whose ids a host array lists. An id that the set lacks is an error. */
tufa_status tufa_particles_remove(tufa_particles *particles, const int64_t *ids, int64_t count);

/* Removes the particles for which an attribute's first component is not 0. */
tufa_status tufa_particles_remove_marked(tufa_particles *particles, tufa_attribute mark);

/* Stores the particles along a Morton curve, so that neighbours in space are neighbours in memory. */
tufa_status tufa_particles_sort(tufa_particles *particles);

/* The least and greatest coordinates; 0 along unused axes and for an empty set. A position that is not finite
 * is an error that names the particle. */
tufa_status tufa_particles_bounds(const tufa_particles *particles, double lo[3], double hi[3]);

/* For loops and kernels of your own: one component by slot, and each slot's place, in the context's space.
 * They last until tufa_particles_layout changes. */
tufa_status tufa_particles_access(tufa_particles *particles, tufa_attribute attribute, int component,
                                  void **values);
const int32_t *tufa_particles_places(const tufa_particles *particles);

/* A number that changes whenever particles are added, removed or moved to other slots. */
int64_t tufa_particles_layout(const tufa_particles *particles);

TUFA_END_DECLS

#endif
