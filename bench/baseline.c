#include "baseline.h"

#include <math.h>
#include <string.h>

#include "check.h"
#include "dense_loops.h"
#include "noise.h"
#include "timing.h"
#include "windows.h"

enum {
    COPY_ROW = 1 << 16, /* bytes */
    COPY_CPU_ROWS = 1 << 13,
    COPY_GPU_ROWS = 1 << 15,
    SLAB_CELLS = 1 << 24,
    PROBES = 64, /* cells at which the dense loop is checked */
};

typedef struct {
    bench_suite *suite;
    tufa_dense from, to;
    bench_pass pass;
} array_pair;

static const bench_dense_loops *loops_for(const bench_suite *suite [[maybe_unused]])
{
#ifdef BENCH_HAVE_CUDA
    if (tufa_context_backend(suite->context) == TUFA_BACKEND_CUDA)
        return &bench_cuda_loops;
#endif
    return &bench_cpu_loops;
}

static tufa_status status_of(bench_suite *suite, const char *failure)
{
    suite->failure = failure;
    return failure ? TUFA_DEVICE_FAILED : TUFA_OK;
}

/* Whatever the status, array->data is for tufa_memory_free. */
static tufa_status noise_create(bench_suite *suite, tufa_box box, tufa_type type, int components,
                                tufa_dense *array)
{
    const tufa_dense_format format = {
        .box = box, .type = type, .components = components, .space = tufa_context_space(suite->context)};
    *array = tufa_dense_make(nullptr, &format);
    BENCH_TRY(tufa_memory_allocate(suite->context, format.space, tufa_dense_bytes(&format), &array->data));
    return status_of(suite, loops_for(suite)->fill(array, tufa_context_threads(suite->context)));
}

static tufa_status import_slab(bench_suite *suite, tufa_field *field, tufa_box box)
{
    tufa_dense noise;
    tufa_status status =
        noise_create(suite, box, tufa_field_type(field), tufa_field_components(field), &noise);
    if (status == TUFA_OK)
        status = tufa_field_import(field, 0, &noise);
    tufa_memory_free(suite->context, noise.data);
    return status;
}

tufa_status bench_noise_import(bench_suite *suite, tufa_field *field)
{
    const tufa_box box = tufa_grid_topology(tufa_field_grid(field))->box;
    const int32_t depth = SLAB_CELLS / (tufa_box_extent(&box, 0) * tufa_box_extent(&box, 1)) + 1;
    for (tufa_box slab = box; slab.lo[2] < box.hi[2]; slab.lo[2] += depth) {
        slab.hi[2] = slab.lo[2] + depth < box.hi[2] ? slab.lo[2] + depth : box.hi[2];
        BENCH_TRY(import_slab(suite, field, slab));
    }
    return TUFA_OK;
}

static tufa_status pair_create(array_pair *pair, tufa_box box, tufa_type type, int components)
{
    BENCH_TRY(noise_create(pair->suite, box, type, components, &pair->from));
    return noise_create(pair->suite, box, type, components, &pair->to);
}

static void pair_destroy(const array_pair *pair)
{
    tufa_memory_free(pair->suite->context, pair->from.data);
    tufa_memory_free(pair->suite->context, pair->to.data);
}

static tufa_status copy_pair(void *state, int64_t times)
{
    const array_pair *pair = state;
    const size_t bytes = pair->from.strides[3];
    for (int64_t done = 0; done < times; done++)
        BENCH_TRY(tufa_memory_copy(pair->suite->context, pair->to.data, pair->from.data, bytes));
    return TUFA_OK;
}

tufa_status bench_measure_copy(bench_suite *suite)
{
    const tufa_space space = tufa_context_space(suite->context);
    const size_t room = tufa_memory_query(suite->context, space).available;
    int32_t rows = space == TUFA_DEVICE_MEMORY ? COPY_GPU_ROWS : COPY_CPU_ROWS;
    while (rows > 1 && (size_t)rows * COPY_ROW > room / 4)
        rows /= 2;

    array_pair pair = {.suite = suite};
    bench_timing timing;
    tufa_status status = pair_create(&pair, tufa_box_of_size(COPY_ROW / sizeof(float), rows, 1), TUFA_F32, 1);
    if (status == TUFA_OK)
        status = bench_time(suite, (bench_work){.run = copy_pair, .state = &pair, .granule = 1}, &timing);
    if (status == TUFA_OK)
        suite->copy_rate = bench_rate(timing, 2.0 * rows * COPY_ROW);
    pair_destroy(&pair);
    return status;
}

/* The mask's box with ghost cells around it: along x, as many as keep each row aligned. */
static tufa_box padded_box(const tufa_volume *mask, int32_t radius, int32_t alignment)
{
    tufa_box box = mask->array.box;
    box.lo[0] = -((radius - 1) / alignment + 1) * alignment;
    box.hi[0] = ((box.hi[0] + radius - 1) / alignment + 1) * alignment;
    for (int axis = 1; axis < mask->dims; axis++) {
        box.lo[axis] -= radius;
        box.hi[axis] += radius;
    }
    return box;
}

static void *address_in(const tufa_dense *array, tufa_point cell, int f)
{
    tufa_dense_accessor accessor = tufa_dense_access(array);
    tufa_dense_set(&accessor, cell.at[0], cell.at[1], cell.at[2]);
    return tufa_dense_address(&accessor, 0, 0, 0, f);
}

static bench_pass pass_over(const array_pair *pair, const tufa_volume *mask, bench_equation equation)
{
    const tufa_point origin = {{0, 0, 0}};
    const int64_t *bytes = pair->from.strides;
    const int32_t *size = mask->array.box.hi;
    return (bench_pass){
        .equation = equation,
        .type = pair->from.type,
        .from = address_in(&pair->from, origin, 0),
        .to = address_in(&pair->to, origin, 0),
        .size = {size[0], size[1], size[2]},
        .strides = {.y = mask->dims > 1 ? bytes[1] / bytes[0] : 0,
                    .z = mask->dims > 2 ? bytes[2] / bytes[0] : 0,
                    .f = bytes[3] / bytes[0]},
    };
}

static tufa_status step_pair(void *state, int64_t steps)
{
    const array_pair *pair = state;
    bench_suite *suite = pair->suite;
    return status_of(suite, loops_for(suite)->step(pair->pass, steps, tufa_context_threads(suite->context)));
}

/* Takes the first step, and looks at a few cells, to be sure that the yardstick does all its work. */
static tufa_status check_first_step(array_pair *pair, const tufa_volume *mask, bool *verified)
{
    const tufa_type type = pair->pass.type;
    BENCH_TRY(step_pair(pair, 1));
    *verified = true;
    for (int probe = 0; probe < PROBES; probe++) {
        const tufa_point cell = bench_sample_cell(&mask->array.box, probe);
        double expected[BENCH_MAX_COMPONENTS], found;
        bench_first_step(pair->pass.equation, mask->dims, cell, expected);
        for (int f = 0; f < pair->to.components; f++) {
            const void *address = address_in(&pair->to, cell, f);
            BENCH_TRY(tufa_memory_copy(pair->suite->context, &found, address, tufa_type_size(type)));
            *verified =
                *verified && fabs(tufa_value_load(&found, type) - expected[f]) <= bench_rounding(type, 1);
        }
    }
    return TUFA_OK;
}

static tufa_status measure_pair(array_pair *pair, const tufa_volume *mask, bench_equation equation,
                                tufa_type type, bench_baseline *baseline)
{
    const tufa_box box = padded_box(mask, bench_radius(equation), loops_for(pair->suite)->alignment);
    BENCH_TRY(pair_create(pair, box, type, bench_components(equation)));
    pair->pass = pass_over(pair, mask, equation);
    BENCH_TRY(check_first_step(pair, mask, &baseline->verified));

    const bench_work work = {.run = step_pair, .state = pair, .steps = pair->suite->steps, .granule = 4};
    BENCH_TRY(bench_time(pair->suite, work, &baseline->timing));
    baseline->box = mask->array.box;
    return TUFA_OK;
}

tufa_status bench_baseline_measure(bench_suite *suite, const tufa_volume *mask, bench_equation equation,
                                   tufa_type type, bench_baseline *baseline)
{
    bench_baseline *latest = &suite->baselines[equation][type];
    if (memcmp(&latest->box, &mask->array.box, sizeof latest->box) != 0) {
        array_pair pair = {.suite = suite};
        const tufa_status status = measure_pair(&pair, mask, equation, type, baseline);
        pair_destroy(&pair);
        BENCH_TRY(status);
        *latest = *baseline;
    }
    *baseline = *latest;
    return TUFA_OK;
}
