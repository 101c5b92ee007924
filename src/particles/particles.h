/* A particle set's insides. */
#ifndef TF_PARTICLES_H
#define TF_PARTICLES_H

#include <tufa/dense.h>
#include <tufa/particles.h>

#include "core/context.h"

TUFA_BEGIN_DECLS

typedef struct {
    char name[64];
    tufa_type type;
    int components;
    void *arrays[TUFA_MAX_ATTRIBUTE_COMPONENTS]; /* NULL until it is stored */
} tf_attribute;

struct tufa_particles {
    int references;
    tufa_context *context;
    int dims;
    tufa_type type;
    int64_t count, capacity, next_id, layout;
    int64_t shuffled; /* from this slot on, each particle's slot is its place */
    int64_t steps;    /* of the leapfrog */
    double seconds;

    int32_t *places; /* by slot */
    int64_t *ids;    /* by place, and so ascending */
    int attribute_count;
    tf_attribute attributes[TUFA_MAX_ATTRIBUTES];
};

/* Up to three components of a real attribute, for per-element functions. One without an array reads as
 * `otherwise`. */
typedef struct {
    void *at[3];
    bool wide;
    double otherwise;
} tf_column;

TUFA_INLINE double tf_column_get(const tf_column *column, int component, int64_t slot)
{
    const void *values = column->at[component];
    if (!values)
        return column->otherwise;
    return column->wide ? ((const double *)values)[slot] : ((const float *)values)[slot];
}

/* Does nothing for a component without an array. */
TUFA_INLINE void tf_column_set(const tf_column *column, int component, int64_t slot, double value)
{
    void *values = column->at[component];
    if (values && column->wide)
        ((double *)values)[slot] = value;
    else if (values)
        ((float *)values)[slot] = (float)value;
}

TUFA_INLINE double tf_attribute_default(tufa_attribute attribute)
{
    return attribute == TUFA_MASS;
}

tf_column tf_particles_column(const tufa_particles *particles, tufa_attribute attribute);

/* Refuses an attribute that the set lacks. */
tufa_status tf_particles_check(const tufa_particles *particles, tufa_attribute attribute);

/* Gives an attribute arrays of its default, unless it has arrays. */
tufa_status tf_particles_store(tufa_particles *particles, tufa_attribute attribute);

/* Sets the slots from `first` on, in an attribute that is stored. */
tufa_status tf_particles_fill_from(tufa_particles *particles, tufa_attribute attribute, int64_t first,
                                   double value);

/* Keeps `count` particles: slot i takes the one that was in slot order[i]. A failure changes nothing. */
tufa_status tf_particles_permute(tufa_particles *particles, const int32_t *order, int64_t count);

/* Fails with TUFA_INVALID, and names the first particle for which an attribute is not finite or is below
 * `least`. For when a quicker test has shown that there may be one. */
tufa_status tf_particles_check_values(const tufa_particles *particles, tufa_attribute attribute,
                                      double least);

/* As tufa_particles_bounds, for any real attribute. */
tufa_status tf_particles_range(const tufa_particles *particles, tufa_attribute attribute, double lo[3],
                               double hi[3]);

/* The id of the particle in a slot, for messages. */
long long tf_particles_id_at(const tufa_particles *particles, int64_t slot);

/* Ends a call that began at tf_clock() == started: waits for the device, and records the time. */
tufa_status tf_particles_finish(tufa_particles *particles, double started, tufa_status status);

TUFA_END_DECLS

#endif
