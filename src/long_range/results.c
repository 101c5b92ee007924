/* Measures a walk's error on the sample, and hands its results to the particles. */
#include <stdlib.h>

#include "core/reduce.h"
#include "long_range/results_elements.h"

/* Torques that symmetry makes 0 have no relative error, so they count as this share of |m| |B|. */
constexpr double least_torque_share = 1e-3;

static tufa_attribute first_of(const tf_sums *sums)
{
    return sums->of_dipoles ? TUFA_FORCE : TUFA_ACCELERATION;
}

static tufa_attribute second_of(const tf_sums *sums)
{
    return sums->of_dipoles ? TUFA_TORQUE : TUFA_POTENTIAL;
}

static result_args args_of(const tf_sums *sums)
{
    const tufa_particles *particles = sums->tree->particles;
    return (result_args){.walk = sums->walk,
                         .count = sums->tree->count,
                         .scale = sums->constant * sums->strength * (sums->of_dipoles ? sums->strength : 1),
                         .samples = sums->samples,
                         .copies = sums->copies,
                         .order = sums->tree->order,
                         .first = tf_particles_column(particles, first_of(sums)),
                         .second = tf_particles_column(particles, second_of(sums))};
}

static double relative_error(double error_square, double square)
{
    return error_square == 0 ? 0 : sqrt(error_square / square);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The sample's own 99th percentile rests on few particles. The 95th is steadier, and the tail beyond it is
 * seldom shorter than its factor here assumes. The 99.5th notices a few that fare far worse than the rest. */
static double gravity_error(const sample_row *rows, int count)
{
    double errors[TF_SAMPLES];
    for (int s = 0; s < count; s++) {
        errors[s] = relative_error(rows[s].first_error, rows[s].first);
        if (isnan(errors[s]))
            return NAN;
    }
    qsort(errors, (size_t)count, sizeof *errors, ascending);
    return fmax(fmax(errors[count * 99 / 100], 1.5 * errors[count * 95 / 100]),
                0.7 * errors[count * 995 / 1000]);
}

static double dipole_error(const sample_row *rows, int count)
{
    sample_row sum = {};
    for (int s = 0; s < count; s++) {
        sum.first += rows[s].first;
        sum.first_error += rows[s].first_error;
        sum.torque += fmax(rows[s].torque, least_torque_share * least_torque_share * rows[s].full_torque);
        sum.torque_error += rows[s].torque_error;
    }
    const double of_force = relative_error(sum.first_error, sum.first);
    const double of_torque = relative_error(sum.torque_error, sum.torque);
    return isnan(of_force + of_torque) ? NAN : fmax(of_force, of_torque);
}

tufa_status tf_sums_find_error(const tf_sums *sums, double *error)
{
    tufa_context *context = sums->tree->particles->context;
    result_args args = args_of(sums);
    sample_row rows[TF_SAMPLES];
    *error = 0;
    if (!sums->samples)
        return TUFA_OK;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, sums->samples, sizeof *rows, &args.rows));
    tufa_status status = TF_FOR_EACH(context, compare_sample, sums->samples, &args);
    if (status == TUFA_OK)
        status = tufa_memory_copy(context, rows, args.rows, (size_t)sums->samples * sizeof *rows);
    if (status == TUFA_OK)
        *error = (sums->of_dipoles ? dipole_error : gravity_error)(rows, sums->samples);
    tufa_memory_free(context, args.rows);
    return status;
}

tufa_status tf_sums_find_totals(const tf_sums *sums, tf_totals *totals)
{
    tufa_context *context = sums->tree->particles->context;
    result_args args = args_of(sums);
    const int64_t chunks = tf_chunk_count(args.count);
    double found[2] = {};
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, chunks, sizeof *args.partials, &args.partials));
    tufa_status status = TF_FOR_EACH(context, total_long_range, chunks, &args);
    if (status == TUFA_OK)
        status = tf_reduce_rows(context, TUFA_SUM, (double *)args.partials, chunks, 2, found);
    tufa_memory_free(context, args.partials);
    *totals = (tf_totals){found[0] * args.scale / 2, found[1] * fabs(args.scale) / (double)args.count};
    return status;
}

tufa_status tf_sums_store(const tf_sums *sums, bool accumulate)
{
    tufa_context *context = sums->tree->particles->context;
    TF_TRY(tf_particles_store(sums->tree->particles, first_of(sums)));
    TF_TRY(tf_particles_store(sums->tree->particles, second_of(sums)));
    result_args args = args_of(sums);
    args.accumulate = accumulate;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, args.count, sizeof *args.bodies, &args.bodies));
    tufa_status status = TF_FOR_EACH(context, find_body_of_slot, args.count, &args);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, store_results, args.count, &args);
    tufa_memory_free(context, args.bodies);
    return status;
}
