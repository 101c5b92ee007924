/* Writes the text of a sweep's program: the problem as macros, the stencil's file, and the sweep. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler.h"

/* What stencils' sweeps, pointwise visits and pair passes have in common. */
typedef struct {
    tf_callback callback;
    tufa_stencil_spec spec;
    size_t params_size;
    int dims;
    tufa_type type;
    const tufa_type *coefficient_types;
    bool wide;
    int64_t largest_index; /* into an array */

    void (*define_problem)(FILE *text, const void *problem);
    const void *problem;
} program;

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

static void define_list(FILE *text, const char *name, const char *type, const int *values, int count)
{
    (void)fprintf(text, "#define %s", name);
    for (int i = 0; i < count; i++)
        (void)fprintf(text, " (%s)%d,", type, values[i]);
    (void)fputs("\n", text);
}

static void define_arrays(FILE *text, const program *p)
{
    static const char *const c_types[] = {[TUFA_F32] = "float",
                                          [TUFA_F64] = "double",
                                          [TUFA_I32] = "int32_t",
                                          [TUFA_U8] = "uint8_t",
                                          [TUFA_F16] = "uint16_t"};
    (void)fprintf(text, "#define TUFA_SOURCE_FILE_ \"%s\"\n", p->callback.sources);
    (void)fprintf(text, "#define TF_CALLBACK %s_%s\n", p->callback.name, p->wide ? "wide" : "narrow");
    (void)fprintf(text, "#define TF_PARAMS %s_params_\n", p->callback.name);
    (void)fprintf(text, "#define TF_STORED %s\n", c_types[p->type]);
    (void)fprintf(text, "#define TF_SLOT %s\n",
                  tf_needs_long_slots(p->largest_index) ? "int64_t" : "int32_t");
    define(text, "TF_PARAMS_SIZE", (long long)TF_MAX(p->params_size, sizeof(tufa_no_params)));
    define(text, "TF_WIDE", p->wide);
    define(text, "TF_DIMS", p->dims);
    define(text, "TF_SHAPE", p->spec.shape);
    define(text, "TF_RADIUS", p->spec.radius);
    define(text, "TF_COMPONENTS", p->spec.components);
    define(text, "TF_COEFFICIENTS", p->spec.coefficients);
    define_list(text, "TF_COEFFICIENT_TYPES", "tufa_type", (const int *)p->coefficient_types,
                TF_MAX(p->spec.coefficients, 1));
}

static void define_sweep(FILE *text, const void *shared)
{
    const tf_problem *problem = shared;
    (void)fputs(problem->stencil.code->integer ? "#define TUFA_INTEGER\n" : "", text);
    define(text, "TF_REDUCTION_COUNT", problem->reductions);
    define_list(text, "TF_REDUCTIONS", "tufa_reduction", (const int *)problem->stencil.spec.reductions,
                TUFA_MAX_REDUCTIONS);
    define(text, "TF_INSERTS", problem->stencil.spec.inserts);
    define(text, "TF_CHECK_FINITE", problem->check_finite);
    define(text, "TF_HAS_SPECIAL_FACES", problem->has_special_faces);
    define(text, "TF_HAS_REGIONS", problem->has_regions);
    define(text, "TUFA_PLAIN_IS_ZERO_FLUX_", problem->plain_is_zero_flux);
}

/* <tufa/kernel.h> declares a stencil's cell even for callbacks that have none. */
static void define_unused_cell(FILE *text)
{
    define(text, "TF_REDUCTION_COUNT", 0);
    define(text, "TUFA_PLAIN_IS_ZERO_FLUX_", true);
}

static void define_pairs(FILE *text, const void *shared)
{
    const tufa_pair_spec *spec = shared;
    define_unused_cell(text);
    define(text, "TF_INPUTS", spec->inputs);
    define(text, "TF_INPUT_STRIDE", tf_pair_stride(TF_MAX(spec->inputs, 1)));
    define(text, "TF_SUMS", spec->sums);
    define(text, "TF_PARTNERS", spec->partners);
}

static void define_visit(FILE *text, const void *shared)
{
    const tf_visit_problem *problem = shared;
    define_unused_cell(text);
    define(text, "TF_DITHERS", problem->dithers);
    define(text, "TF_HAS_IDLE_CELLS", problem->has_idle_cells);
    (void)fputs("#define TF_VELOCITIES", text);
    for (int q = 0; q < problem->velocities->count; q++) {
        const int *c = problem->velocities->directions[q].velocity;
        (void)fprintf(text, " {%d, %d, %d},", c[0], c[1], c[2]);
    }
    (void)fputs("\n", text);
}

/* NULL if there is no memory for it. */
static char *write_program(const program *p, const tf_sweep_variant *variant)
{
    char *contents = nullptr;
    size_t size = 0;
    FILE *text = open_memstream(&contents, &size);
    if (!text)
        return nullptr;
    define_arrays(text, p);
    p->define_problem(text, p->problem);
    (void)fprintf(text, "%s#include \"sweeps/prelude.cuh\"\n", variant->tuning);
    define_embedded_macros(text, p->callback.sources);
    (void)fputs("#include TUFA_SOURCE_FILE_\n", text);
    tf_undefine_macros(text, p->callback.sources);
    (void)fprintf(text, "#include \"sweeps/%s\"\n", variant->file);
    const bool failed = ferror(text);
    if (fclose(text) == 0 && !failed)
        return contents;
    free(contents);
    return nullptr;
}

static tf_digest key_of(const char *text, const char *sources, int compute_capability)
{
    const int versions[] = {CUDART_VERSION, compute_capability};
    const char *const lists[] = {tf_library_sources, sources};
    tf_digest key = {{0, 0}};
    tf_digest_add(&key, TUFA_VERSION, sizeof TUFA_VERSION);
    tf_digest_add(&key, versions, sizeof versions);
    tf_digest_add(&key, text, strlen(text) + 1);
    for (int i = 0; i < 2; i++)
        TF_FOR_SOURCES (source, lists[i])
            tf_digest_add(&key, source.name, (size_t)(tf_source_next(source).name - source.name));
    return key;
}

static tufa_status compile(tufa_context *context, tf_callback callback, const char *text,
                           int compute_capability, tf_binary *binary)
{
    const tf_digest key = key_of(text, callback.sources, compute_capability);
    if (tf_cache_read(context, key, binary))
        return TUFA_OK;
    TF_TRY(tf_check_sources(context, callback.sources));
    TF_TRY(tf_nvrtc_compile(context, callback, text, compute_capability, binary));
    tf_cache_write(context, key, binary);
    return TUFA_OK;
}

static tufa_status build(tufa_context *context, const program *p, const tf_sweep_variant *variant,
                         int compute_capability, tf_binary *binary)
{
    char *text = write_program(p, variant);
    if (!text)
        return TF_FAIL(context, TUFA_OUT_OF_MEMORY, "out of host memory for the text of stencil %s",
                       p->callback.name);
    const tufa_status status = compile(context, p->callback, text, compute_capability, binary);
    free(text);
    return status;
}

tufa_status tf_program_build(tufa_context *context, const tf_problem *problem,
                             const tf_sweep_variant *variant, int compute_capability, tf_binary *binary)
{
    const tufa_stencil *stencil = &problem->stencil;
    if (stencil->function)
        return TF_FAIL(context, TUFA_UNSUPPORTED, "stencil %s is a plain function, which needs a CPU context",
                       stencil->name);
    const program p = {.callback = {stencil->name, stencil->code->sources},
                       .spec = stencil->spec,
                       .params_size = stencil->params_size,
                       .dims = problem->dims,
                       .type = problem->type,
                       .coefficient_types = problem->coefficient_types,
                       .wide = problem->wide,
                       .largest_index = problem->grid ? problem->grid->topology.slot_count : 0,
                       .define_problem = define_sweep,
                       .problem = problem};
    return build(context, &p, variant, compute_capability, binary);
}

tufa_status tf_program_build_visit(tufa_context *context, const tf_visit_problem *problem,
                                   const tf_sweep_variant *variant, int compute_capability, tf_binary *binary)
{
    const tufa_pointwise *callback = problem->callback;
    /* A link reaches one cell in any direction, or into the next array. */
    const program p = {.callback = {callback->name, callback->code->sources},
                       .spec = {.shape = TUFA_BOX,
                                .radius = 1,
                                .components = callback->spec.components,
                                .coefficients = callback->spec.coefficients},
                       .params_size = callback->params_size,
                       .dims = problem->velocities->dims,
                       .type = problem->type,
                       .coefficient_types = problem->coefficient_types,
                       .wide = problem->wide,
                       .largest_index = problem->grid ? 2 * problem->grid->topology.slot_count : 0,
                       .define_problem = define_visit,
                       .problem = problem};
    return build(context, &p, variant, compute_capability, binary);
}

tufa_status tf_program_build_pairs(const tf_pair_problem *problem, const tf_sweep_variant *variant,
                                   int compute_capability, tf_binary *binary)
{
    const tufa_pair_callback *callback = &problem->callback;
    const program p = {.callback = {callback->name, callback->code->sources},
                       .spec = {.components = 1},
                       .params_size = callback->params_size,
                       .dims = 3,
                       .type = problem->type,
                       .coefficient_types = &problem->type,
                       .wide = problem->type == TUFA_F64,
                       .define_problem = define_pairs,
                       .problem = &callback->spec};
    return build(problem->context, &p, variant, compute_capability, binary);
}
