/* Makes each particle from its place and the seed alone. The values come from arithmetic and square roots,
 * which every processor rounds alike. */
#include <math.h>

#include <tufa/scene.h>

#include "core/element.h"
#include "particles/particles.h"

enum {
    MAX_DRAWS = 128, /* each sampler below accepts more than two draws in five */
};

typedef enum {
    DRAW_POSITION,
    DRAW_VELOCITY,
    DRAW_DIPOLE,
    DRAW_PURPOSES,
} draw_purpose;

/* SplitMix64. */
TF_INLINE uint64_t draw_bits(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

TF_INLINE uint64_t start_drawing(uint64_t seed, int64_t place, draw_purpose purpose)
{
    uint64_t state = draw_bits(&seed) + (uint64_t)place * DRAW_PURPOSES + purpose;
    return draw_bits(&state);
}

/* Strictly between 0 and 1. */
TF_INLINE double draw_uniform(uint64_t *state)
{
    return ((double)(int64_t)(draw_bits(state) >> 12) + 0.5) * 0x1p-52;
}

TF_INLINE double draw_signed(uint64_t *state)
{
    return 2 * draw_uniform(state) - 1;
}

/* By the ratio of uniforms, where the logarithm only accepts or rejects. */
TF_INLINE double draw_normal(uint64_t *state)
{
    for (int draw = 0; draw < MAX_DRAWS; draw++) {
        const double u = draw_uniform(state), x = 0.8578 * draw_signed(state) / u;
        if (x * x <= 4 - 4 * u || x * x <= -4 * log(u))
            return x;
    }
    return 0;
}

/* Sets a vector of this length in a random direction, by Marsaglia's method. */
TF_INLINE void draw_vector(uint64_t *state, double length, const tf_column *column, int64_t slot)
{
    double a = 1, b = 1;
    for (int draw = 0; draw < MAX_DRAWS && a * a + b * b >= 1; draw++) {
        a = draw_signed(state);
        b = draw_signed(state);
    }
    const double square = a * a + b * b, across = 2 * length * sqrt(1 - square);
    tf_column_set(column, 0, slot, a * across);
    tf_column_set(column, 1, slot, b * across);
    tf_column_set(column, 2, slot, length * (1 - 2 * square));
}

/* A Plummer particle's speed over its escape speed, whose density is q^2 (1 - q^2)^(7/2), below 0.1. */
TF_INLINE double draw_escape_share(uint64_t *state)
{
    for (int draw = 0; draw < MAX_DRAWS; draw++) {
        const double q = draw_uniform(state), rest = 1 - q * q;
        if (0.1 * draw_uniform(state) < q * q * rest * rest * rest * sqrt(rest))
            return q;
    }
    return 0;
}

typedef struct {
    tufa_scene scene; /* with its defaults worked out */
    int dims;
    int64_t count, cells, sites; /* along a lattice's edge, and in all of it */
    const int32_t *places;
    tf_column position, velocity, dipole;
} scene_args;

/* The mass within r is s^3, where s = r / sqrt(1 + r^2). So s is the greatest of three uniform numbers. */
TF_ELEMENT(place_in_plummer, scene_args)
{
    const double outermost = 100;
    uint64_t state = start_drawing(args->scene.seed, args->places[i], DRAW_POSITION);
    double s = 0;
    for (int draw = 0; draw < 3; draw++) {
        const double u = draw_uniform(&state);
        s = TF_MAX(s, u);
    }
    s *= outermost / sqrt(1 + outermost * outermost);
    const double depth = sqrt(1 - s * s); /* of the potential */
    draw_vector(&state, s / depth, &args->position, i);
    const double speed = draw_escape_share(&state) * sqrt(2 * depth);
    draw_vector(&state, speed, &args->velocity, i);
}

TF_ELEMENT(place_in_cube, scene_args)
{
    uint64_t state = start_drawing(args->scene.seed, args->places[i], DRAW_POSITION);
    for (int axis = 0; axis < 3; axis++)
        tf_column_set(&args->position, axis, i, args->scene.box * draw_uniform(&state));
}

/* A face-centred cell holds the corners of a half-size cube that have an even sum. */
TF_ELEMENT(place_on_lattice, scene_args)
{
    uint64_t state = start_drawing(args->scene.seed, args->places[i], DRAW_POSITION);
    const bool centered = args->scene.arrangement == TUFA_FACE_CENTERED_CUBIC;
    const int corner_bits = centered ? args->dims - 1 : 0;
    const int64_t site = args->places[i] * args->sites / args->count;
    const int low = (int)(site & ((1 << corner_bits) - 1));
    const int corner = low | ((low ^ low >> 1) & 1) << corner_bits;
    uint32_t cell = (uint32_t)(site >> corner_bits);
    for (int axis = 0; axis < 3; axis++) {
        const double within = centered ? 0.25 + 0.5 * (corner >> axis & 1) : 0.5;
        const double x = cell % (uint32_t)args->cells + within + args->scene.jitter * draw_signed(&state);
        tf_column_set(&args->position, axis, i, x * (args->scene.box / (double)args->cells));
        cell /= (uint32_t)args->cells;
    }
}

TF_ELEMENT(draw_thermal_velocity, scene_args)
{
    uint64_t state = start_drawing(args->scene.seed, args->places[i], DRAW_VELOCITY);
    for (int axis = 0; axis < 3; axis++)
        tf_column_set(&args->velocity, axis, i, draw_normal(&state));
}

TF_ELEMENT(draw_unit_dipole, scene_args)
{
    uint64_t state = start_drawing(args->scene.seed, args->places[i], DRAW_DIPOLE);
    draw_vector(&state, 1, &args->dipole, i);
}

enum {
    SPREAD_COLUMNS = 4, /* the sums of three components, and that of their squares */
};

typedef struct {
    tf_column values;
    int64_t count, rows;
    double *partials;
    double mean[3], scale;
} spread_args;

/* Unlike TF_FOR_CHUNK, this adds in the same order on both back ends. */
TF_ELEMENT(sum_spread, spread_args)
{
    double squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        double sum = 0;
        for (int64_t slot = i; slot < args->count; slot += args->rows) {
            const double value = tf_column_get(&args->values, axis, slot);
            sum += value;
            squares += value * value;
        }
        args->partials[i * SPREAD_COLUMNS + axis] = sum;
    }
    args->partials[i * SPREAD_COLUMNS + 3] = squares;
}

TF_ELEMENT(center_and_scale, spread_args)
{
    for (int axis = 0; axis < 3; axis++)
        tf_column_set(&args->values, axis, i,
                      (tf_column_get(&args->values, axis, i) - args->mean[axis]) * args->scale);
}
