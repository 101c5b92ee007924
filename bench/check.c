#include "check.h"

#include <float.h>
#include <math.h>

#include "noise.h"
#include "patch.h"

/* A cell and its six face neighbours, laid out for bench_update: -z, -y, -x, the cell, +x, +y, +z. */
enum {
    STAR_CENTRE = 3,
    STAR_CELLS = 7,
    STAR_VALUES = STAR_CELLS * BENCH_MAX_COMPONENTS,
};
static const bench_strides star_strides = {.y = 2, .z = 3, .f = STAR_CELLS};

/* What the wave's check keeps in each cell. */
enum {
    WAVE_NOW,
    WAVE_BEFORE,
    WAVE_SPEED,
    WAVE_DEPTH2, /* in the absorbing layer */
    WAVE_VALUES,
};

typedef struct {
    bench_equation equation;
    int dims;
} problem;

/* A cell of an array, or else of the noise that the dense loop starts from. */
typedef struct {
    const problem *posed;
    const tufa_dense_accessor *in_array;
    tufa_point in_noise;
} site;

double bench_rounding(tufa_type type, int steps)
{
    return 4 * steps * (type == TUFA_F32 ? FLT_EPSILON : DBL_EPSILON);
}

/* Component f of the cell at an offset, or NaN if that is inactive. Unused axes are ignored. */
TUFA_INLINE double value_at(const site *cell, int dx, int dy, int dz, int f)
{
    dy *= cell->posed->dims > 1;
    dz *= cell->posed->dims > 2;
    if (cell->in_array)
        return tufa_dense_neighbor(double, cell->in_array, dx, dy, dz, f);
    const int32_t *at = cell->in_noise.at;
    if (cell->posed->equation != BENCH_WAVE)
        return bench_noise(at[0] + dx, at[1] + dy, at[2] + dz, f);
    /* The dense wave starts at rest, and has no layer. */
    return f == WAVE_DEPTH2 ? 0 : bench_noise(at[0] + dx, at[1] + dy, at[2] + dz, f == WAVE_SPEED);
}

TUFA_INLINE double value_along(const site *cell, int axis, int offset, int f)
{
    return value_at(cell, offset * (axis == 0), offset * (axis == 1), offset * (axis == 2), f);
}

/* An inactive neighbour reads as the cell itself, and so carries no flux. */
static void step_star(const site *cell, double *values)
{
    const bench_equation equation = cell->posed->equation;
    double star[STAR_VALUES], stepped[STAR_VALUES] = {};
    for (int f = 0; f < bench_components(equation); f++) {
        double *centre = &star[f * STAR_CELLS + STAR_CENTRE];
        *centre = value_at(cell, 0, 0, 0, f);
        for (int axis = 0; axis < 3; axis++)
            for (int side = -1; side <= 1; side += 2) {
                const double value = value_along(cell, axis, side, f);
                centre[side * (axis + 1)] = isnan(value) ? *centre : value;
            }
    }
    bench_update_star_f64(equation, star + STAR_CENTRE, stepped + STAR_CENTRE, star_strides);
    for (int f = 0; f < bench_components(equation); f++)
        values[f] = stepped[f * STAR_CELLS + STAR_CENTRE];
}

/* Each arm of the stencil ends before its first inactive cell. */
static void step_wave(const site *cell, double *values)
{
    for (int f = 0; f < WAVE_VALUES; f++)
        values[f] = value_at(cell, 0, 0, 0, f);
    const double u = values[WAVE_NOW], courant = BENCH_WAVE_DT * values[WAVE_SPEED];
    double sum = 3 * bench_wave_weight(0) * u;
    for (int axis = 0; axis < 3; axis++)
        for (int side = -1; side <= 1; side += 2)
            for (int distance = 1; distance <= bench_radius(BENCH_WAVE); distance++) {
                const double value = value_along(cell, axis, side * distance, WAVE_NOW);
                if (isnan(value))
                    break;
                sum += bench_wave_weight(distance) * value;
            }
    const double kept = 1 - BENCH_ABSORPTION * values[WAVE_DEPTH2] * courant;
    values[WAVE_NOW] += kept * (u - values[WAVE_BEFORE] + courant * courant * sum);
    values[WAVE_BEFORE] = u;
}

/* Each neighbour spans a line, a square or a cube with the cell. Its difference counts unless it is NaN. */
static void step_box(const site *cell, double *values)
{
    static const double shares[] = {0, 1, 1.0 / 6, 1.0 / 30};
    double sum = 0;
    for (int dz = -1; dz <= 1; dz++)
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) {
                const int axes = dx * dx + dy * dy + dz * dz;
                double difference = 0;
                for (int k = 0; k <= dz * dz; k++)
                    for (int j = 0; j <= dy * dy; j++)
                        for (int i = 0; i <= dx * dx; i++)
                            difference +=
                                ((axes - i - j - k) % 2 ? -1 : 1) * value_at(cell, i * dx, j * dy, k * dz, 0);
                sum += isnan(difference) ? 0 : shares[axes] * difference;
            }
    values[0] = value_at(cell, 0, 0, 0, 0) + BENCH_ALPHA * sum;
}

static void step_site(const site *cell, double *values)
{
    const bench_equation equation = cell->posed->equation;
    (equation == BENCH_WAVE ? step_wave : equation == BENCH_BOX ? step_box : step_star)(cell, values);
}

void bench_first_step(bench_equation equation, int dims, tufa_point cell, double *values)
{
    double stepped[WAVE_VALUES] = {};
    step_site(&(site){&(problem){equation, dims}, .in_noise = cell}, stepped);
    for (int f = 0; f < bench_components(equation); f++)
        values[f] = stepped[equation == BENCH_WAVE && f ? WAVE_SPEED : f];
}

static void start(const void *data, tufa_point cell, double *values)
{
    const problem *posed = data;
    for (int f = 0; f < bench_components(posed->equation); f++)
        values[f] = bench_noise(cell.at[0], cell.at[1], cell.at[2], f);
    if (posed->equation == BENCH_WAVE) {
        values[WAVE_SPEED] = values[WAVE_NOW]; /* as component 0 of another field */
        values[WAVE_DEPTH2] = pow(fmax(BENCH_LAYER - cell.at[0], 0), 2);
    }
}

static void step(const void *data, const tufa_dense_accessor *cell, double *values)
{
    step_site(&(site){data, .in_array = cell}, values);
}

/* All equations but the wave keep every value positive, which is cheap to test outside the windows too. */
static tufa_status check_above(const tufa_field *field, double floor, bool *verified)
{
    *verified = true;
    for (int f = 0; f < tufa_field_components(field) && *verified; f++) {
        tufa_field_summary summary;
        BENCH_TRY(tufa_field_summarize(field, f, &summary));
        *verified = summary.nonfinite == 0 && summary.min > floor;
    }
    return TUFA_OK;
}

tufa_status bench_check_field(const bench_scene *scene, const tufa_field *field, bench_equation equation,
                              int steps, bool *verified)
{
    const bool is_wave = equation == BENCH_WAVE;
    const bench_model model = {is_wave ? WAVE_VALUES : bench_components(equation), start, step,
                               &(problem){equation, scene->mask->dims}, bench_radius(equation)};
    /* A wave's rounding errors are summed twice over time. */
    const bench_claim claim = {
        {field}, steps, bench_rounding(tufa_field_type(field), is_wave ? steps * steps : steps)};
    BENCH_TRY(check_above(field, is_wave ? -steps : 0, verified));
    return *verified ? bench_check_windows(scene, &model, &claim, verified) : TUFA_OK;
}
