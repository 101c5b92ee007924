/* Runs NVRTC. It is loaded only when something must be compiled, so programs start without it. */
#include <dlfcn.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler.h"

#define NVRTC_FUNCTIONS(X)    \
    X(nvrtcCreateProgram)     \
    X(nvrtcDestroyProgram)    \
    X(nvrtcCompileProgram)    \
    X(nvrtcGetProgramLogSize) \
    X(nvrtcGetProgramLog)     \
    X(nvrtcGetCUBINSize)      \
    X(nvrtcGetCUBIN)

typedef struct {
#define DECLARE(name) typeof(name) *(name);
    NVRTC_FUNCTIONS(DECLARE)
} nvrtc_api;

typedef struct {
    const char **names, **texts;
    int count;
} header_list;

static tufa_status load_api(tufa_context *context, nvrtc_api *api)
{
    void *library = dlopen(TF_NVRTC_NAME, RTLD_NOW);
    if (!library)
        library = dlopen(TF_CUDA_LIBRARY_FOLDER "/" TF_NVRTC_NAME, RTLD_NOW);
    bool complete = library;
#define LOAD(name) complete = complete && (*(void **)&api->name = dlsym(library, #name));
    NVRTC_FUNCTIONS(LOAD)
    return complete
               ? TUFA_OK
               : TF_FAIL(context, TUFA_UNSUPPORTED, "cannot load CUDA's run-time compiler: %s", dlerror());
}

/* A name that two different files could answer to is answered by neither. The library's own names win. */
static void add_header(header_list *list, int library_count, const char *name, const char *text)
{
    for (int i = 0; i < list->count; i++) {
        if (strcmp(list->names[i], name) != 0)
            continue;
        if (i >= library_count && strcmp(list->texts[i], text) != 0)
            list->texts[i] = "#error several embedded headers have this name: include it by a longer path\n";
        return;
    }
    list->names[list->count] = name;
    list->texts[list->count++] = text;
}

/* A stencil's header is known by the path at which it was found, and was included by some tail of that. */
static void list_headers(tf_callback callback, header_list *list)
{
    static const char *const standard[] = {"float.h",   "limits.h", "math.h",
                                           "stdbool.h", "stddef.h", "stdint.h"};
    for (size_t i = 0; i < sizeof standard / sizeof *standard; i++)
        add_header(list, 0, standard[i], "");
    TF_FOR_SOURCES (source, tf_library_sources)
        add_header(list, 0, source.name, source.text);
    const int library_count = list->count;
    TF_FOR_SOURCES (source, callback.sources)
        for (const char *tail = source.name; *tail && *source.name != '#'; tail++)
            if (tail == source.name || tail[-1] == '/')
                add_header(list, library_count, tail, source.text);
}

static tufa_status create_program(tufa_context *context, const nvrtc_api *api, tf_callback callback,
                                  const char *text, nvrtcProgram *program)
{
    size_t most = 8;
    TF_FOR_SOURCES (source, tf_library_sources)
        most++;
    TF_FOR_SOURCES (source, callback.sources)
        most += strlen(source.name);
    header_list list = {tf_new(context, 2 * most * sizeof *list.names), nullptr, 0};
    if (!list.names)
        return TUFA_OUT_OF_MEMORY;
    list.texts = list.names + most;
    list_headers(callback, &list);
    const nvrtcResult result =
        api->nvrtcCreateProgram(program, text, "tufa_sweep.cu", list.count, list.texts, list.names);
    free(list.names);
    return result == NVRTC_SUCCESS
               ? TUFA_OK
               : TF_FAIL(context, TUFA_DEVICE_FAILED, "NVRTC failed with error %d", result);
}

static tufa_status explain(tufa_context *context, const nvrtc_api *api, tf_callback callback,
                           nvrtcProgram program, nvrtcResult result)
{
    size_t size = 0;
    (void)api->nvrtcGetProgramLogSize(program, &size);
    char *log = tf_new(context, size + 1);
    if (!log)
        return TUFA_OUT_OF_MEMORY;
    (void)api->nvrtcGetProgramLog(program, log);
    const char *advice = "";
    if (strstr(log, "open source file"))
        advice = " (write TUFA_EMBED(__FILE__) in its own headers, and include others under #if TUFA_HOST)";
    else if (strstr(log, "is undefined"))
        advice = " (a macro from -D needs TUFA_EMBED_MACRO, and host code goes under #if TUFA_HOST)";
    tf_set_error(context, "stencil %s does not compile for the GPU%s:\n%s", callback.name, advice, log);
    free(log);
    return result == NVRTC_ERROR_COMPILATION ? TUFA_BAD_STENCIL : TUFA_UNSUPPORTED;
}

static tufa_status compile(tufa_context *context, const nvrtc_api *api, tf_callback callback,
                           nvrtcProgram program, int compute_capability, tf_binary *binary)
{
    char architecture[32];
    (void)snprintf(architecture, sizeof architecture, "-arch=sm_%d", compute_capability);
    /* Without contraction every sweep rounds alike, and subnormals are zero as on the CPU. Nothing on disk
     * may stand in for an embedded file. */
    const char *const options[] = {architecture, "-std=c++20",          "-default-device",   "--fmad=false",
                                   "--ftz=true", "--no-source-include", "--disable-warnings"};
    const nvrtcResult result = api->nvrtcCompileProgram(program, sizeof options / sizeof *options, options);
    if (result != NVRTC_SUCCESS || api->nvrtcGetCUBINSize(program, &binary->size) != NVRTC_SUCCESS)
        return explain(context, api, callback, program, result);
    binary->bytes = tf_new(context, binary->size);
    if (!binary->bytes)
        return TUFA_OUT_OF_MEMORY;
    (void)api->nvrtcGetCUBIN(program, binary->bytes);
    return TUFA_OK;
}

tufa_status tf_nvrtc_compile(tufa_context *context, tf_callback callback, const char *text,
                             int compute_capability, tf_binary *binary)
{
    nvrtc_api api;
    nvrtcProgram program = nullptr;
    TF_TRY(load_api(context, &api));
    TF_TRY(create_program(context, &api, callback, text, &program));
    const tufa_status status = compile(context, &api, callback, program, compute_capability, binary);
    (void)api.nvrtcDestroyProgram(&program);
    return status;
}
