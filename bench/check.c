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

/* Gives component f of the cell one step (-1 or 1) along an axis, or of the cell itself (0). NaN if that is
 * inactive. */
typedef double (*read_fn)(const void *source, int axis, int step, int f);

typedef struct {
    bench_equation equation;
    int dims;
} problem;

double bench_rounding(tufa_type type, int steps)
{
    return 4 * steps * (type == TUFA_F32 ? FLT_EPSILON : DBL_EPSILON);
}

/* A neighbour that is inactive, or on an unused axis, reads as the cell itself and so carries no flux. */
TUFA_INLINE void step_cell(bench_equation equation, int dims, read_fn read, const void *source,
                           double *values)
{
    double star[STAR_VALUES], stepped[STAR_VALUES] = {};
    for (int f = 0; f < bench_components(equation); f++) {
        double *centre = &star[f * STAR_CELLS + STAR_CENTRE];
        *centre = read(source, 0, 0, f);
        for (int axis = 0; axis < 3; axis++)
            for (int step = -1; step <= 1; step += 2) {
                const double value = axis < dims ? read(source, axis, step, f) : NAN;
                centre[step * (axis + 1)] = isnan(value) ? *centre : value;
            }
    }
    bench_update(equation, TUFA_F64, star, stepped, STAR_CENTRE, star_strides);
    for (int f = 0; f < bench_components(equation); f++)
        values[f] = stepped[f * STAR_CELLS + STAR_CENTRE];
}

static double read_noise(const void *source, int axis, int step, int f)
{
    tufa_point cell = *(const tufa_point *)source;
    cell.at[axis] += step;
    return bench_noise(cell.at[0], cell.at[1], cell.at[2], f);
}

static double read_array(const void *source, int axis, int step, int f)
{
    const tufa_dense_accessor *cell = source;
    return tufa_dense_neighbor(double, cell, step *(axis == 0), step *(axis == 1), step *(axis == 2), f);
}

void bench_first_step(bench_equation equation, int dims, tufa_point cell, double *values)
{
    step_cell(equation, dims, read_noise, &cell, values);
}

static void start(const void *data, tufa_point cell, double *values)
{
    const problem *posed = data;
    for (int f = 0; f < bench_components(posed->equation); f++)
        values[f] = read_noise(&cell, 0, 0, f);
}

static void step(const void *data, const tufa_dense_accessor *cell, double *values)
{
    const problem *posed = data;
    step_cell(posed->equation, posed->dims, read_array, cell, values);
}

/* Both equations keep every value positive, which is cheap to test outside the windows too. */
static tufa_status check_positive(const tufa_field *field, bool *verified)
{
    *verified = true;
    for (int f = 0; f < tufa_field_components(field) && *verified; f++) {
        tufa_field_summary summary;
        BENCH_TRY(tufa_field_summarize(field, f, &summary));
        *verified = summary.nonfinite == 0 && summary.min > 0;
    }
    return TUFA_OK;
}

tufa_status bench_check_field(const bench_scene *scene, const tufa_field *field, bench_equation equation,
                              int steps, bool *verified)
{
    const bench_model model = {bench_components(equation), start, step,
                               &(problem){equation, scene->mask->dims}};
    const bench_claim claim = {{field}, steps, bench_rounding(tufa_field_type(field), steps)};
    BENCH_TRY(check_positive(field, verified));
    return *verified ? bench_check_windows(scene, &model, &claim, verified) : TUFA_OK;
}
