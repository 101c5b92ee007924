/* Sums a walk's results up, sets the sample beside them, and stores them in the particles. */
#include "long_range/sums.h"

/* Squares, of an acceleration or a force, and of a torque, over the chance of being sampled. */
typedef struct {
    double first, first_error, torque, torque_error, full_torque;
} sample_row;

typedef struct {
    tf_walk_args walk;
    int64_t count;
    double scale; /* from results to the user's units */
    int samples, copies;
    tf_totals *partials;
    sample_row *rows;

    const int32_t *order;
    int32_t *bodies; /* of each slot */
    tf_column first, second;
    bool accumulate;
} result_args;

/* A body's two attributes, in the units of the results. */
typedef struct {
    double first[3], second[3];
    double energy, full_torque_square; /* the latter if the field were at right angles */
} effect;

TF_INLINE double square_of(const double v[3])
{
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

TF_INLINE effect effect_on(const tf_walk_args *walk, int64_t body, int64_t row)
{
    const double *results = walk->results + row * (walk->dipoles ? TF_DIPOLE_RESULTS : TF_GRAVITY_RESULTS);
    effect found = {{results[0], results[1], results[2]}, {-results[3], 0, 0}, 0, 0};
    if (!walk->dipoles)
        return found;
    const tf_body dipole = walk->dipoles[body];
    const double *m = dipole.at, *field = results + 3;
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3, last = (axis + 2) % 3;
        found.second[axis] = m[next] * field[last] - m[last] * field[next];
        found.energy -= m[axis] * field[axis];
    }
    found.full_torque_square = square_of(m) * square_of(field);
    return found;
}

/* A value that the set's type cannot hold spoils the energy. */
TF_ELEMENT(total_long_range, result_args)
{
    tf_totals totals = {0, 0};
    TF_FOR_CHUNK (body, i, args->count) {
        const effect found = effect_on(&args->walk, body, body);
        double first = 0, second = 0;
        for (int axis = 0; axis < 3; axis++) {
            first += fabs(found.first[axis]);
            second += fabs(found.second[axis]);
        }
        const double size = (first + second) * args->scale;
        totals.energy += (args->first.wide ? size : (float)size) * 0;
        totals.energy += args->walk.dipoles ? found.energy : args->walk.bodies[body].mass * found.second[0];
        totals.force += first;
    }
    args->partials[i] = totals;
}

TF_ELEMENT(compare_sample, result_args)
{
    const tf_group *sample = &args->walk.groups[i], *copy = sample + args->samples;
    const int32_t body = sample->start;
    const effect truth = effect_on(&args->walk, body, sample->row);
    effect error = effect_on(&args->walk, body, args->copies ? copy->row + (body - copy->start) : body);
    for (int axis = 0; axis < 3; axis++) {
        error.first[axis] -= truth.first[axis];
        error.second[axis] -= truth.second[axis];
    }
    const double weight = args->walk.dipoles ? 1 / fmax(args->walk.dipoles[body].mass, 1.0) : 1;
    const sample_row row = {weight * square_of(truth.first), weight * square_of(error.first),
                            weight * square_of(truth.second), weight * square_of(error.second),
                            weight * truth.full_torque_square};
    args->rows[i] = row;
}

TF_INLINE void store_vector(const result_args *args, const tf_column *column, int64_t slot, const double v[3])
{
    for (int axis = 0; axis < 3; axis++) {
        const double before = args->accumulate ? tf_column_get(column, axis, slot) : 0;
        tf_column_set(column, axis, slot, before + v[axis] * args->scale);
    }
}

TF_ELEMENT(find_body_of_slot, result_args)
{
    args->bodies[args->order[i]] = (int32_t)i;
}

/* Goes slot by slot, since one scattered read costs far less than a scattered write to each array. */
TF_ELEMENT(store_results, result_args)
{
    const effect found = effect_on(&args->walk, args->bodies[i], args->bodies[i]);
    store_vector(args, &args->first, i, found.first);
    store_vector(args, &args->second, i, found.second);
}
