/* Gravity and dipoles: checks the request, finds on a sample how finely to sum, and sums. */
#include <float.h>

#include <tufa/long_range.h>

#include "long_range/sums.h"

enum {
    LARGEST_DIRECT_COUNT = 2048, /* up to which the sample would cost more than a tree saves */
    MOST_TRIALS = 10,
    DIPOLE_LEAF_SIZE = 16, /* their pairs cost more, so it pays to sum fewer */
};

constexpr double default_accuracy = 1e-3;
constexpr double finest_in_float = 1e-5;
constexpr double least_force_in_float = 1e-35; /* below it the weaker ones lose their digits */

static const tf_law *law_of(const tf_sums *sums, bool is_wide)
{
    if (sums->of_dipoles)
        return is_wide ? &tf_dipoles_double : &tf_dipoles_float;
    return is_wide ? &tf_gravity_double : &tf_gravity_float;
}

/* A first guess, which gives a little over half of this error on common inputs. A dipole's force comes from
 * its neighbours wherever it lies, so an angle serves; gravity spends its effort on what pulls hardest. */
static tf_criterion criterion_for(const tf_sums *sums, const tf_law *law, double error)
{
    if (sums->of_dipoles)
        return (tf_criterion){fmin(1.75 * pow(error, 1.0 / law->order), 0.8), 0};
    return (tf_criterion){0.85, 0.15 * error};
}

/* Tries criteria on the sample until one is fine enough, or until a finer one no longer helps. The sample
 * only estimates the error, so it must show less than what is promised. */
static tufa_status choose_criterion(tf_sums *sums, const tf_law *law, double accuracy,
                                    tf_criterion *criterion, tufa_long_range_report *report, bool *holds)
{
    const double required = 0.78 * accuracy;
    double aim = accuracy, previous = INFINITY;
    for (int trial = 0; trial < MOST_TRIALS; trial++) {
        if (accuracy > 0)
            *criterion = criterion_for(sums, law, aim);
        TF_TRY(tf_sums_walk(sums, law, *criterion, true));
        TF_TRY(tf_sums_find_error(sums, &report->error));
        report->trials++;
        *holds = accuracy > 0 ? report->error <= required : !isnan(report->error);
        if (*holds || isnan(report->error) || (!law->is_wide && trial > 1 && report->error > 0.9 * previous))
            break;
        previous = report->error;
        aim *= fmax(0.85 * required / report->error, 0.01);
    }
    return TUFA_OK;
}

/* Without an accuracy, the angle is used as it is. Double takes over where float overflows or rounds too
 * much. */
static tufa_status sum(tf_sums *sums, double accuracy, double angle, tufa_long_range_report *report)
{
    const tufa_particles *particles = sums->tree->particles;
    tf_criterion criterion = {angle, 0};
    bool holds = false;
    for (int is_wide = accuracy < finest_in_float && angle == 0; is_wide <= 1; is_wide++) {
        const tf_law *law = law_of(sums, is_wide);
        TF_TRY(choose_criterion(sums, law, accuracy, &criterion, report, &holds));
        if (!holds)
            continue;
        TF_TRY(tf_sums_walk(sums, law, criterion, false));
        tf_totals totals;
        TF_TRY(tf_sums_find_totals(sums, &totals));
        report->energy = totals.energy;
        if (particles->type == TUFA_F32 && totals.force > 0 && totals.force < least_force_in_float)
            return TF_FAIL(particles->context, TUFA_INVALID,
                           "forces of about %g are too small for f32: use f64, or other units", totals.force);
        if (isfinite(totals.energy))
            return TUFA_OK;
    }
    if (holds || isnan(report->error))
        return TF_FAIL(
            particles->context, TUFA_INVALID,
            "the forces are too large for %s: particles nearly coincide, or the units are too small",
            tufa_type_name(particles->type));
    return TF_FAIL(
        particles->context, TUFA_NOT_CONVERGED,
        "the forces cancel too nearly for an accuracy of %g, and the error stays at %g: use direct sums",
        accuracy, report->error);
}

static tufa_status sum_on_tree(tf_sums *sums, const tufa_summation *summation, tufa_long_range_report *report)
{
    const tufa_tree *tree = sums->tree;
    if (tree->twins[0] != tree->twins[1] && sums->walk.softening == 0) {
        const long long a = tf_particles_id_at(tree->particles, tree->twins[0]);
        const long long b = tf_particles_id_at(tree->particles, tree->twins[1]);
        return TF_FAIL(tree->particles->context, TUFA_INVALID, "particles %lld and %lld coincide%s",
                       TF_MIN(a, b), TF_MAX(a, b), sums->of_dipoles ? "" : ", and there is no softening");
    }
    const bool is_direct = summation->direct || tree->count <= LARGEST_DIRECT_COUNT;
    sums->samples = is_direct ? 0 : TF_SAMPLES;
    const bool is_by_angle = is_direct || summation->opening_angle > 0;
    sums->needs_pulls = !is_by_angle && !sums->of_dipoles;
    TF_TRY(tf_sums_prepare(sums));
    if (is_by_angle)
        return sum(sums, 0, is_direct ? 0 : summation->opening_angle, report);
    return sum(sums, summation->accuracy > 0 ? summation->accuracy : default_accuracy, 0, report);
}

static tufa_status check_summation(const tufa_particles *particles, const tufa_summation *summation)
{
    tufa_context *context = particles->context;
    const double accuracy = summation->accuracy, angle = summation->opening_angle;
    if (accuracy != 0 && !(accuracy >= TUFA_FINEST_ACCURACY && accuracy <= TUFA_COARSEST_ACCURACY))
        return TF_FAIL(context, TUFA_INVALID, "the accuracy must lie between %g and %g, not at %g",
                       TUFA_FINEST_ACCURACY, TUFA_COARSEST_ACCURACY, accuracy);
    if (accuracy != 0 && accuracy < FLT_EPSILON && particles->type == TUFA_F32)
        return TF_FAIL(context, TUFA_INVALID, "f32 particles cannot hold an accuracy of %g: use f64",
                       accuracy);
    if (!(angle >= 0 && angle <= 1))
        return TF_FAIL(context, TUFA_INVALID, "the opening angle must lie between 0 and 1, not at %g", angle);
    if ((accuracy != 0) + (angle != 0) + summation->direct > 1)
        return TF_FAIL(context, TUFA_INVALID,
                       "give only one of an accuracy, an opening angle and direct sums");
    if (summation->tree && summation->tree->particles != particles)
        return TF_FAIL(context, TUFA_INVALID, "the tree was built on other particles");
    return summation->tree ? tf_tree_check_current(summation->tree) : TUFA_OK;
}

static tufa_status compute(tufa_particles *particles, tf_sums *sums, const tufa_summation *summation,
                           tufa_long_range_report *report)
{
    const double started = tf_clock();
    tufa_long_range_report found = {};
    const tufa_tree_options shape = {.leaf_size = sums->of_dipoles ? DIPOLE_LEAF_SIZE : 0};
    tufa_tree *own_tree = nullptr;
    TF_TRY(check_summation(particles, summation));
    if (!isfinite(sums->constant))
        return TF_FAIL(particles->context, TUFA_INVALID, "the force's constant is %g", sums->constant);
    if (!summation->tree)
        TF_TRY(tufa_tree_create(particles, &shape, &own_tree));
    sums->tree = own_tree ? own_tree : summation->tree;
    sums->constant = sums->constant != 0 ? sums->constant : 1;

    tufa_status status = particles->count ? sum_on_tree(sums, summation, &found) : TUFA_OK;
    if (status == TUFA_OK)
        status = tf_sums_store(sums, summation->accumulate);
    status = tf_particles_finish(particles, started, status);
    tf_sums_release(sums);
    tufa_tree_destroy(own_tree);
    if (report)
        *report = found;
    return status;
}

tufa_status tufa_gravity_compute(tufa_particles *particles, const tufa_gravity_options *options,
                                 tufa_long_range_report *report)
{
    const tufa_gravity_options given = options ? *options : (tufa_gravity_options){};
    if (!(given.softening >= 0 && isfinite(given.softening)))
        return TF_FAIL(particles->context, TUFA_INVALID,
                       "the softening must be finite and not negative, not %g", given.softening);
    tf_sums sums = {.constant = given.constant, .walk.softening = given.softening};
    return compute(particles, &sums, &given.summation, report);
}

tufa_status tufa_dipoles_compute(tufa_particles *particles, const tufa_dipole_options *options,
                                 tufa_long_range_report *report)
{
    const tufa_dipole_options given = options ? *options : (tufa_dipole_options){};
    if (particles->dims != 3)
        return TF_FAIL(particles->context, TUFA_INVALID, "dipoles need a 3D set, not %dD", particles->dims);
    if (particles->count && !tufa_particles_describe(particles, TUFA_DIPOLE).stored)
        return TF_FAIL(particles->context, TUFA_INVALID, "the particles have no dipole moments");
    tf_sums sums = {.of_dipoles = true, .constant = given.prefactor};
    return compute(particles, &sums, &given.summation, report);
}
