/* Runs a batch, converting between the stored type and the callback's. */
#include "cpu/batch.h"

#include "core/element.h"

#ifdef __x86_64__
#include <immintrin.h>

/* Every processor with AVX2 has these conversions. Each returns how many values it has done. */
static __attribute__((target("avx2,f16c"))) int widen_halves(float *reals, const uint16_t *halves, int count)
{
    int i = 0;
    for (; i + 8 <= count; i += 8)
        _mm256_storeu_ps(reals + i, _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(halves + i))));
    return i;
}

static __attribute__((target("avx2,f16c"))) int narrow_halves(uint16_t *halves, const float *reals, int count)
{
    int i = 0;
    for (; i + 8 <= count; i += 8)
        _mm_storeu_si128((__m128i *)(halves + i),
                         _mm256_cvtps_ph(_mm256_loadu_ps(reals + i), _MM_FROUND_TO_NEAREST_INT));
    return i;
}
#else
#define widen_halves(reals, halves, count) 0
#define narrow_halves(halves, reals, count) 0
#endif

void tf_batch_widen(const tf_workplace *work, void *reals, const void *values, tufa_type type, int count)
{
    const tufa_type real = tf_visit_real_type(work->problem);
    const ptrdiff_t size = tufa_type_size(type), real_size = tufa_type_size(real);
    if (type == real) {
        memcpy(reals, values, (size_t)(count * size));
        return;
    }
    const bool at_once = type == TUFA_F16 && real == TUFA_F32 && work->has_f16c;
    for (int i = at_once ? widen_halves(reals, values, count) : 0; i < count; i++)
        tufa_value_store((char *)reals + i * real_size, real,
                         tufa_value_load((const char *)values + i * size, type));
}

static TF_CLONED void dither(float *reals, int count, int64_t step)
{
    for (int i = 0; i < count; i++)
        reals[i] = tufa_half_dither(reals[i], step);
}

/* The reverse, for the type of the values. Returns false if one is too large for it. */
static bool narrow(const tf_workplace *work, void *values, void *reals, int count)
{
    const tufa_type type = work->problem->type, real = tf_visit_real_type(work->problem);
    const ptrdiff_t size = tufa_type_size(type), real_size = tufa_type_size(real);
    if (work->problem->dithers)
        dither(reals, count, work->batch.step);
    const bool at_once = type == TUFA_F16 && work->has_f16c;
    for (int i = at_once ? narrow_halves(values, reals, count) : 0; i < count; i++)
        tufa_value_store((char *)values + i * size, type,
                         tufa_value_load((const char *)reals + i * real_size, real));

    const uint16_t infinity = 0x7c00;
    uint16_t overflow = 0;
    for (int i = 0; i < (type == TUFA_F16 ? count : 0); i++)
        overflow |= (((const uint16_t *)values)[i] & infinity) == infinity;
    return !overflow;
}

void tf_batch_take_coefficient(tf_workplace *work, int c, int64_t first, int count, bool copy)
{
    const tf_visit_problem *problem = work->problem;
    const tufa_type type = problem->coefficient_types[c];
    const char *array = work->arrays[2 * problem->callback->spec.components + c];
    work->batch.coefficients[c] = array + first * tufa_type_size(type);
    if (!copy && count % TUFA_BATCH_UNIT_ == 0 && type == tf_visit_real_type(problem))
        return;
    tf_batch_widen(work, tf_coefficient_row(work, c), work->batch.coefficients[c], type, count);
    work->batch.coefficients[c] = tf_coefficient_row(work, c);
}

void tf_batch_run(tf_workplace *work, char *const *in, char *const *out, int count)
{
    const tf_visit_problem *problem = work->problem;
    const int components = problem->callback->spec.components;
    const bool converts = problem->type != tf_visit_real_type(problem);
    tufa_batch_ *batch = &work->batch;
    batch->units = (int)tf_divide_up(count, TUFA_BATCH_UNIT_);
    count = batch->units * TUFA_BATCH_UNIT_;
    for (int f = 0; f < components; f++) {
        batch->in[f] = converts ? tf_real_row(work, f) : in[f];
        batch->out[f] = converts ? tf_real_row(work, f) : out[f];
        if (converts)
            tf_batch_widen(work, tf_real_row(work, f), in[f], problem->type, count);
    }
    bool finite = work->loop(batch);
    for (int f = 0; converts && f < components; f++)
        finite &= narrow(work, out[f], tf_real_row(work, f), count);
    if (!finite)
        work->wrote_nonfinite = true;
}

void tf_batch_take_cell(tf_workplace *work, int i, int64_t slot)
{
    const tf_visit_problem *problem = work->problem;
    const ptrdiff_t size = tufa_type_size(tf_visit_real_type(problem));
    for (int c = 0; c < problem->callback->spec.coefficients; c++) {
        const tufa_type type = problem->coefficient_types[c];
        const char *array = work->arrays[2 * problem->callback->spec.components + c];
        tf_batch_widen(work, tf_coefficient_row(work, c) + i * size, array + slot * tufa_type_size(type),
                       type, 1);
        work->batch.coefficients[c] = tf_coefficient_row(work, c);
    }
}

/* Fills the last unit of a row with copies of its first cell. */
static void pad(char *row, int count, int size)
{
    for (int i = count; i % TUFA_BATCH_UNIT_; i++)
        tf_move_value(row, i, row, 0, size);
}

void tf_batch_run_rows(tf_workplace *work, int count)
{
    const tf_visit_problem *problem = work->problem;
    char *in[TUFA_MAX_DIRECTIONS] = {nullptr}, *out[TUFA_MAX_DIRECTIONS] = {nullptr};
    for (int q = 0; q < problem->callback->spec.components; q++) {
        in[q] = tf_stored_row(work, problem->visit == TF_VISIT_LINKS ? tufa_opposite(q) : q);
        out[q] = tf_stored_row(work, q);
        pad(out[q], count, tufa_type_size(problem->type));
    }
    for (int c = 0; c < problem->callback->spec.coefficients; c++)
        pad(tf_coefficient_row(work, c), count, tufa_type_size(tf_visit_real_type(problem)));
    tf_batch_run(work, in, out, count);
}
