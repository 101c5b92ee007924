/* A stencil's way to the GPU: what travels with it, what is refused, and the cache of compiled code. */
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stencils/odd.h"
#include "sweep/rig.h"
#include "sweep/trial.h"

/* Every operation is rounded as it would be in T, so the bits must agree. */
#define DEFINE_TUNED_RULE(name, T, fused, root)                                                              \
    static void name(reference_cell *cell, const void *params)                                               \
    {                                                                                                        \
        (void)params;                                                                                        \
        const T a = (T)reference_get(cell, 0), b = (T)reference_get(cell, 1), c = (T)reference_get(cell, 2); \
        reference_set(cell, 0, a * b + c);                                                                   \
        reference_set(cell, 1, fused(a, b, c));                                                              \
        reference_set(cell, 2, root(a) * TUNED_GAIN);                                                        \
    }
DEFINE_TUNED_RULE(tuned_in_float, float, fmaf, sqrtf)
DEFINE_TUNED_RULE(tuned_in_double, double, fma, sqrt)

static void assert_tuned_is_exact(tufa_context *context, tufa_type type)
{
    problem problem = problem_make(&(problem_spec){&tuned, type, .steps = 2}, &plain_1d[1]);
    const outcome expected =
        reference_run(&problem, type == TUFA_F32 ? tuned_in_float : tuned_in_double, nullptr);
    rig rig = rig_make(context, &problem);
    rig_start(&rig, TUFA_METHOD_AUTO);
    ASSERT_OK(context, tufa_sweep_run(rig.sweep, nullptr, 2));
    rig_assert_outcome(&rig, &expected, 0);
    rig_free(&rig);
    free(expected.values);
    problem_free(&problem);
}

BACKEND_TEST(source, one_file_with_its_own_header_and_macros_serves_float_and_double)
{
    tufa_context *context = test_context(backend);
    assert_tuned_is_exact(context, TUFA_F32);
    assert_tuned_is_exact(context, TUFA_F64);
    tufa_context_destroy(context);
}

static tufa_status compile_in_1d(tufa_context *context, const tufa_stencil *stencil)
{
    return tufa_stencil_compile(context, stencil, TUFA_F32, 1, 90);
}

static void assert_compiles_in_each_dimension(const tufa_stencil *stencil)
{
    tufa_context *context = compiling_context();
    for (int dims = 1; dims <= 3; dims++)
        ASSERT_OK(context, tufa_stencil_compile(context, stencil, dims == 2 ? TUFA_F64 : TUFA_F32, dims, 90));
    tufa_context_destroy(context);
}

Test(toolkit, heat_compiles_for_compute_capability_90)
{
    assert_compiles_in_each_dimension(&tufa_heat);
}

Test(toolkit, gray_scott_compiles_for_compute_capability_90)
{
    assert_compiles_in_each_dimension(&tufa_gray_scott);
}

Test(toolkit, the_whole_vocabulary_compiles)
{
    tufa_context *context = compiling_context();
    ASSERT_OK(context, tufa_stencil_compile(context, &real_survey, TUFA_F32, 3, 90));
    ASSERT_OK(context, tufa_stencil_compile(context, &integer_survey, TUFA_U8, 2, 90));
    ASSERT_OK(context, compile_in_1d(context, &saboteur));
    ASSERT_OK(context, compile_in_1d(context, &tuned));
    tufa_context_destroy(context);
}

Test(toolkit, an_error_names_the_users_file_and_line)
{
    tufa_context *context = compiling_context();
    problem problem =
        problem_make(&(problem_spec){.stencil = &not_for_the_gpu}, &(scene_spec){{1}, .pattern = FULL});
    rig rig = rig_make(context, &problem);
    tufa_field_summary line;
    rig_start(&rig, TUFA_METHOD_AUTO);
    ASSERT_OK(context, tufa_sweep_run(rig.sweep, nullptr, 1));
    ASSERT_OK(context, tufa_field_summarize(rig.options.fields[0], 0, &line));

    char place[64];
    snprintf(place, sizeof place, "not_for_the_gpu.c(%g)", line.max);
    ASSERT_FAILS(context, compile_in_1d(context, &not_for_the_gpu), TUFA_BAD_STENCIL, place);
    rig_free(&rig);
    problem_free(&problem);
    tufa_context_destroy(context);
}

Test(toolkit, a_variable_at_file_scope_is_refused_and_everyday_macros_are_not)
{
    tufa_context *context = compiling_context();
    ASSERT_FAILS(context, compile_in_1d(context, &with_a_variable), TUFA_BAD_STENCIL,
                 "variable.c(7) declares a variable");
    ASSERT_OK(context, tufa_stencil_compile(context, &integer_mean, TUFA_U8, 1, 90));
    tufa_context_destroy(context);
}

Test(toolkit, what_was_not_embedded_is_refused_by_name)
{
    tufa_context *context = compiling_context();
    ASSERT_FAILS(context, compile_in_1d(context, &with_unembedded_header), TUFA_BAD_STENCIL, "unembedded.h");
    ASSERT_FAILS(context, compile_in_1d(context, &with_unembedded_macro), TUFA_BAD_STENCIL, "TUNED_GAIN");
    tufa_context_destroy(context);
}

#ifndef TESTS_HAVE_CUDA
Test(toolkit, a_build_without_it_says_so)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    ASSERT_FAILS(context, compile_in_1d(context, &tufa_heat), TUFA_UNSUPPORTED, "CUDA");
    tufa_context_destroy(context);
}
#endif

typedef struct {
    size_t count;
    test_path first;
    struct stat first_status;
} cache_state;

static cache_state inspect_cache(void)
{
    glob_t entries;
    cr_assert_eq(glob(scratch_path("cache/*").text, 0, nullptr, &entries), 0, "the cache is empty");
    cache_state state = {.count = entries.gl_pathc};
    snprintf(state.first.text, sizeof state.first.text, "%s", entries.gl_pathv[0]);
    cr_assert_eq(stat(state.first.text, &state.first_status), 0);
    globfree(&entries);
    return state;
}

/* Each call has a new context, so only the disk can carry anything over. */
static cache_state compile_anew(const tufa_stencil *stencil)
{
    tufa_context *context = compiling_context();
    ASSERT_OK(context, compile_in_1d(context, stencil));
    tufa_context_destroy(context);
    return inspect_cache();
}

static bool was_rewritten(const cache_state *before, const cache_state *after)
{
    const struct timespec then = before->first_status.st_mtim, now = after->first_status.st_mtim;
    return before->first_status.st_ino != after->first_status.st_ino || then.tv_sec != now.tv_sec ||
           then.tv_nsec != now.tv_nsec;
}

static void damage_middle_byte(const cache_state *state)
{
    FILE *entry = fopen(state->first.text, "r+b");
    cr_assert_not_null(entry);
    fseek(entry, state->first_status.st_size / 2, SEEK_SET);
    const int byte = fgetc(entry);
    fseek(entry, -1, SEEK_CUR);
    fputc(~byte, entry);
    cr_assert_eq(fclose(entry), 0);
}

Test(toolkit, the_cache_serves_the_same_stencil_and_no_other)
{
    const cache_state first = compile_anew(&real_point), second = compile_anew(&real_point);
    cr_assert_eq(second.count, first.count);
    cr_assert_not(was_rewritten(&first, &second));
    cr_assert_gt(compile_anew(&real_star1).count, first.count);
}

Test(toolkit, a_damaged_cache_entry_is_replaced)
{
    const cache_state sound = compile_anew(&real_point);
    damage_middle_byte(&sound);
    const cache_state damaged = inspect_cache(), repaired = compile_anew(&real_point);
    cr_assert(was_rewritten(&damaged, &repaired));

    cr_assert_eq(truncate(sound.first.text, 3), 0);
    cr_assert_eq(compile_anew(&real_point).first_status.st_size, sound.first_status.st_size);
}

Test(toolkit, a_cache_that_cannot_be_written_is_done_without)
{
    tufa_context_destroy(compiling_context());
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CPU, .cache_folder = "/dev/null/cache"});
    ASSERT_OK(context, compile_in_1d(context, &real_point));
    tufa_context_destroy(context);
}

Test(cuda_source, cached_code_runs_and_damaged_code_does_not)
{
    const test_path folder = scratch_path("cache");
    for (int round = 0; round < 3; round++) {
        tufa_context *context =
            test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .cache_folder = folder.text});
        assert_tuned_is_exact(context, TUFA_F32);
        tufa_context_destroy(context);
        const cache_state state = inspect_cache();
        if (round == 1)
            damage_middle_byte(&state);
    }
}
