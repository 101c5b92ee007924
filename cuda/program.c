/* Writes the text of a sweep's program: the problem as macros, the stencil's file, and the sweep. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler.h"

static void define(FILE *text, const char *name, long long value)
{
    (void)fprintf(text, "#define %s %lld\n", name, value);
}

/* The first word on a macro counts: a later one may see a default that the file itself has given it. */
static void define_embedded_macros(FILE *text, const char *sources)
{
    TF_FOR_SOURCES (macro, sources) {
        tf_source first = tf_source_at(sources);
        while (strcmp(first.name, macro.name) != 0)
            first = tf_source_next(first);
        const bool is_set = strcmp(macro.name + 1, macro.text) != 0;
        if (*macro.name == '#' && first.name == macro.name && is_set)
            (void)fprintf(text, "#define %s %s\n", macro.name + 1, macro.text);
    }
}

static void define_stencil(FILE *text, const tf_problem *problem)
{
    const tufa_stencil *stencil = &problem->stencil;
    (void)fprintf(text, "#define TUFA_SOURCE_FILE_ \"%s\"\n", stencil->code->sources);
    (void)fprintf(text, "#define TF_CALLBACK %s_%s\n", stencil->name, problem->wide ? "wide" : "narrow");
    (void)fprintf(text, "#define TF_PARAMS %s_params_\n", stencil->name);
    (void)fprintf(text, "%s", stencil->code->integer ? "#define TUFA_INTEGER\n" : "");
    define(text, "TF_PARAMS_SIZE", (long long)TF_MAX(stencil->params_size, sizeof(tufa_no_params)));
    define(text, "TF_SHAPE", stencil->spec.shape);
    define(text, "TF_RADIUS", stencil->spec.radius);
    define(text, "TF_COMPONENTS", stencil->spec.components);
    define(text, "TF_COEFFICIENTS", stencil->spec.coefficients);
    define(text, "TF_REDUCTION_COUNT", problem->reductions);
    (void)fputs("#define TF_REDUCTIONS", text);
    for (int i = 0; i < TUFA_MAX_REDUCTIONS; i++)
        (void)fprintf(text, " (tufa_reduction)%d,", stencil->spec.reductions[i]);
    (void)fputs("\n", text);
}

static void define_problem(FILE *text, const tf_problem *problem)
{
    static const char *const c_types[] = {"float", "double", "int32_t", "uint8_t"};
    const bool has_many_slots = problem->grid && problem->grid->topology.slot_count > INT32_MAX;
    (void)fprintf(text, "#define TF_STORED %s\n", c_types[problem->type]);
    (void)fprintf(text, "#define TF_SLOT %s\n", has_many_slots ? "int64_t" : "int32_t");
    define(text, "TF_WIDE", problem->wide);
    define(text, "TF_DIMS", problem->dims);
    define(text, "TF_CHECK_FINITE", problem->check_finite);
    define(text, "TF_HAS_SPECIAL_FACES", problem->has_special_faces);
    define(text, "TF_HAS_REGIONS", problem->has_regions);
    define(text, "TUFA_PLAIN_IS_ZERO_FLUX_", problem->plain_is_zero_flux);
    (void)fputs("#define TF_COEFFICIENT_TYPES", text);
    for (int c = 0; c < TF_MAX(problem->stencil.spec.coefficients, 1); c++)
        (void)fprintf(text, " (tufa_type)%d,", problem->coefficient_types[c]);
    (void)fputs("\n", text);
}

/* NULL if there is no memory for it. */
static char *write_program(const tf_problem *problem, const tf_sweep_variant *variant)
{
    char *contents = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&contents, &size);
    if (!text)
        return NULL;
    define_stencil(text, problem);
    define_problem(text, problem);
    (void)fprintf(text, "%s#include \"sweeps/prelude.cuh\"\n", variant->tuning);
    define_embedded_macros(text, problem->stencil.code->sources);
    (void)fputs("#include TUFA_SOURCE_FILE_\n", text);
    tf_undefine_macros(text, &problem->stencil);
    (void)fprintf(text, "#include \"sweeps/%s\"\n", variant->file);
    const bool failed = ferror(text);
    if (fclose(text) == 0 && !failed)
        return contents;
    free(contents);
    return NULL;
}

static tf_digest key_of(const char *program, const tufa_stencil *stencil, int compute_capability)
{
    const int versions[] = {CUDART_VERSION, compute_capability};
    const char *const lists[] = {tf_library_sources, stencil->code->sources};
    tf_digest key = {{0, 0}};
    tf_digest_add(&key, TUFA_VERSION, sizeof TUFA_VERSION);
    tf_digest_add(&key, versions, sizeof versions);
    tf_digest_add(&key, program, strlen(program) + 1);
    for (int i = 0; i < 2; i++)
        TF_FOR_SOURCES (source, lists[i])
            tf_digest_add(&key, source.name, (size_t)(tf_source_next(source).name - source.name));
    return key;
}

static tufa_status compile(tufa_context *context, const tufa_stencil *stencil, const char *program,
                           int compute_capability, tf_binary *binary)
{
    const tf_digest key = key_of(program, stencil, compute_capability);
    if (tf_cache_read(context, key, binary))
        return TUFA_OK;
    TF_TRY(tf_check_sources(context, stencil));
    TF_TRY(tf_nvrtc_compile(context, stencil, program, compute_capability, binary));
    tf_cache_write(context, key, binary);
    return TUFA_OK;
}

tufa_status tf_program_build(tufa_context *context, const tf_problem *problem,
                             const tf_sweep_variant *variant, int compute_capability, tf_binary *binary)
{
    if (problem->stencil.function)
        return TF_FAIL(context, TUFA_UNSUPPORTED, "stencil %s is a plain function, which needs a CPU context",
                       problem->stencil.name);
    char *program = write_program(problem, variant);
    if (!program)
        return TF_FAIL(context, TUFA_OUT_OF_MEMORY, "out of host memory for the text of stencil %s",
                       problem->stencil.name);
    const tufa_status status = compile(context, &problem->stencil, program, compute_capability, binary);
    free(program);
    return status;
}
