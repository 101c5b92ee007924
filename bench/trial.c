#include "trial.h"

#include <math.h>
#include <stdlib.h>

#include "measures.h"
#include "noise.h"

enum {
    FEWEST_SAMPLES = 256,
    LARGE_COUNT = 1000000,
};

/* The pairs that a sample may cost each thread. */
constexpr double pair_budget = 6e8;

tufa_status bench_trial_allocate(bench_trial *trial, int64_t count, size_t size, void *memory)
{
    void *buffer = trial->buffer_count < BENCH_MAX_BUFFERS ? calloc(count + 1, size) : nullptr;
    *(void **)memory = buffer;
    if (!buffer) {
        tufa_context_fail(trial->context, TUFA_OUT_OF_MEMORY, "the check needs %zu more bytes on the host",
                          count * size);
        return TUFA_OUT_OF_MEMORY;
    }
    trial->buffers[trial->buffer_count++] = buffer;
    return TUFA_OK;
}

tufa_status bench_trial_read(bench_trial *trial, tufa_attribute attribute, void *values)
{
    const int components = tufa_particles_describe(trial->particles, attribute).components;
    BENCH_TRY(bench_trial_allocate(trial, trial->count, components * sizeof(double), values));
    return tufa_particles_read(trial->particles, attribute, *(void **)values, nullptr);
}

static int choose_sample_count(int64_t particles, bench_law law, int threads)
{
    const double cost = law == BENCH_GRAVITY ? 1 : 4;
    const double affordable = fmax(pair_budget * threads / cost / particles, FEWEST_SAMPLES);
    const double wanted = fmin(fmin(affordable, BENCH_MAX_SAMPLES), particles);
    return (int)ceil(wanted / BENCH_SAMPLE_GRANULE) * BENCH_SAMPLE_GRANULE;
}

tufa_status bench_trial_sample(bench_trial *trial, bench_sources sources, bench_targets *sample)
{
    sources.count = trial->count;
    sources.box = trial->box;
    BENCH_TRY(bench_trial_read(trial, TUFA_POSITION, &sources.positions));
    if (sources.law == BENCH_GRAVITY)
        BENCH_TRY(bench_trial_read(trial, TUFA_MASS, &sources.masses));
    if (sources.law == BENCH_DIPOLES)
        BENCH_TRY(bench_trial_read(trial, TUFA_DIPOLE, &sources.dipoles));

    const int threads = tufa_context_threads(trial->context);
    sample->count = choose_sample_count(trial->count, sources.law, threads);
    BENCH_TRY(bench_trial_allocate(trial, sample->count, sizeof *sample->targets, &sample->targets));
    /* One from each of so many stretches of places. */
    for (int i = 0; i < sample->count; i++)
        sample->targets[i].place = (i * trial->count + bench_scramble(i + 1) % trial->count) / sample->count;
    bench_sum_directly(&sources, sample->targets, sample->count, threads);
    return TUFA_OK;
}

tufa_status bench_trial_rms_error(bench_trial *trial, const bench_targets *sample, int vector,
                                  tufa_attribute attribute, double *error)
{
    const double (*found)[3];
    BENCH_TRY(bench_trial_read(trial, attribute, &found));
    double errors = 0, sizes = 0;
    for (const bench_target *target = sample->targets; target < sample->targets + sample->count; target++)
        for (int axis = 0; axis < 3; axis++) {
            errors += pow(found[target->place][axis] - target->sums[vector][axis], 2);
            sizes += pow(target->sums[vector][axis], 2);
        }
    *error = errors == 0 ? 0 : sqrt(errors / sizes);
    return TUFA_OK;
}

void bench_trial_weigh(bench_trial *trial)
{
    trial->result->bytes = tufa_memory_query(trial->context, tufa_context_space(trial->context)).total.peak;
}

bool bench_trial_is_large(const bench_trial *trial)
{
    return trial->count >= LARGE_COUNT;
}

typedef struct {
    tufa_status (*call)(void *state);
    void *state;
} repetition;

static tufa_status repeat(void *state, int64_t times)
{
    const repetition *what = state;
    for (int64_t done = 0; done < times; done++)
        BENCH_TRY(what->call(what->state));
    return TUFA_OK;
}

tufa_status bench_trial_time(const bench_trial *trial, tufa_status (*call)(void *state), void *state,
                             double *seconds)
{
    repetition what = {call, state};
    const bench_work work = {.run = repeat,
                             .state = &what,
                             .steps = trial->suite->steps,
                             .granule = 1,
                             .slow = bench_trial_is_large(trial)};
    bench_timing calls;
    BENCH_TRY(bench_time(trial->suite, work, &calls));
    *seconds = calls.seconds / calls.steps;
    return TUFA_OK;
}

void bench_trial_note(bench_trial *trial, const char *key, const char *words, double value)
{
    for (int i = 0; i < BENCH_MAX_FIGURES; i++)
        if (!trial->result->figures[i].key) {
            trial->result->figures[i] = (bench_figure){key, words, value};
            return;
        }
}

static tufa_status generate_and_measure(bench_trial *trial, const bench_workload *workload, tufa_type type)
{
    tufa_scene scene = workload->scene ? workload->scene() : (tufa_scene){};
    if (trial->cloud != BENCH_LATTICE) {
        scene.arrangement = trial->cloud == BENCH_PLUMMER ? TUFA_PLUMMER : TUFA_UNIFORM_CUBE;
        scene.jitter = 0;
    }
    trial->box = tufa_scene_box(&scene, 3, trial->count);
    BENCH_TRY(tufa_particles_create(trial->context, 3, type, trial->count, &trial->particles));
    BENCH_TRY(tufa_particles_generate(trial->particles, &scene));

    bench_result *result = trial->result;
    *result = (bench_result){.timing.steps = 1, .baseline_rate = NAN};
    BENCH_TRY(workload->measure(trial));
    result->rate = bench_rate(result->timing, trial->count);
    bench_trial_note(trial, "bytes_per_particle", "B a particle", (double)result->bytes / trial->count);
    return TUFA_OK;
}

tufa_status bench_measure_particles(bench_suite *suite, const bench_scene *scene, const void *data,
                                    bench_setting setting, bench_result *result)
{
    if (setting.method != TUFA_METHOD_AUTO)
        return bench_refuse(suite, "particles are not swept");
    bench_trial trial = {.suite = suite,
                         .count = scene->active,
                         .cloud = scene->cloud,
                         .variant = setting.variant,
                         .result = result};
    tufa_status status = bench_open_own_context(suite, &trial.context);
    if (status == TUFA_OK)
        status = generate_and_measure(&trial, data, setting.type);
    for (int i = 0; i < trial.buffer_count; i++)
        free(trial.buffers[i]);
    tufa_particles_destroy(trial.particles);
    return bench_close_own_context(suite, trial.context, status);
}
