#include "permeability/course.h"

#include <math.h>

/* If the model were exact, the error would be at most about the power. */
constexpr double model_caution = 4;
constexpr double trend_caution = 2;
/* A faster fall in one round is not trusted. The power's may uncover slower modes, and the permeability's
 * change passes through 0 where it turns. */
constexpr double fastest_fall = 1.0 / 16;
constexpr double most_remainder = 0.5;
constexpr double most_trusted_remainder = 0.8;
constexpr double most_gain = 8;
/* If the power falls to no less than this share, rounds grow by this factor. */
constexpr double slow_fall = 0.5;
constexpr double round_growth = 1.5;

tf_course tf_course_start(double guess, double round)
{
    return (tf_course){guess, {guess, INFINITY, 0}, .error = INFINITY, .round = round, .gain = 1};
}

/* A model that lets too much through makes light of a given rate of change. */
static double error_by_model(const tf_course *course, tf_reading reading)
{
    const double power = fmax(reading.power, fastest_fall * course->last.power);
    return model_caution * power * fmax(1, course->guess / reading.permeability);
}

/* The last round shows how much permeability goes with a unit of power, whatever the model. The change itself
 * covers the lattice's own modes, which hardly show in the power. */
static double error_by_trend(tf_reading last, tf_reading reading, double change)
{
    if (change > 0 && reading.power >= last.power)
        return INFINITY;
    return change > 0 ? change * fmax(1, trend_caution * reading.power / (last.power - reading.power)) : 0;
}

/* Corrections that each leave most of their work undone add up as a geometric series. */
static double error_by_remainder(double remainder, double change)
{
    const double ratio = fmin(fmax(remainder, 0), most_trusted_remainder);
    return change * ratio / (1 - ratio);
}

/* Aitken's relaxation. The model is too open at thin orifices, and too tight where the lattice passes between
 * cells that share only an edge. If the power grew though the last correction did not overshoot, another part
 * of the flow did. */
static double next_gain(double gain, double remainder, double growth)
{
    if (growth > 1 && remainder >= 0)
        return gain / (1 + sqrt(growth));
    return fmin(most_gain, gain / (1 - fmin(remainder, most_remainder)));
}

void tf_course_update(tf_course *course, tf_reading reading, double rounding)
{
    const double growth = course->last.power > 0 ? reading.power / course->last.power : 1;
    const double change =
        fabs(reading.permeability - course->last.permeability) - rounding * reading.permeability;
    const double error =
        fmax(fmax(error_by_model(course, reading), error_by_trend(course->last, reading, change)),
             fmax(error_by_remainder(reading.remainder, change), fastest_fall * course->last_change));
    course->last_change = isfinite(course->last.power) ? change : 0;
    course->error = reading.permeability > 0 ? error / reading.permeability : INFINITY;
    course->gain = next_gain(course->gain, reading.remainder, growth);
    course->round *= growth < slow_fall ? 1 : round_growth;
    course->last = reading;
}
