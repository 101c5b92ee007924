/* A context holds a back end, its memory pools and the last error. One thread uses it at a time; separate
 * contexts are independent. Every call has finished its work, on the device too, when it returns. */
#ifndef TUFA_CONTEXT_H
#define TUFA_CONTEXT_H

#include <tufa/base.h>

TUFA_BEGIN_DECLS

typedef struct tufa_context tufa_context;

/* What a call returns. After any status but TUFA_OK, tufa_context_error explains. */
typedef enum {
    TUFA_OK,
    TUFA_INVALID,       /* a bad argument or input file; nothing was changed */
    TUFA_OUT_OF_MEMORY, /* nothing was changed */
    TUFA_UNSUPPORTED,   /* this build, machine, back end or sweep method cannot do it */
    TUFA_BAD_STENCIL,   /* a callback did not compile for the GPU, or broke its own declaration */
    TUFA_DIVERGED,      /* a step or a solver produced NaN or infinity */
    TUFA_CANCELLED,     /* the progress callback asked to stop */
    TUFA_WRITE_FAILED,  /* an output was not written; an earlier file of that name is intact */
    TUFA_DEVICE_FAILED, /* CUDA reported an error */
    TUFA_NOT_CONVERGED, /* a solver stopped short of its tolerance */
} tufa_status;

typedef enum {
    TUFA_BACKEND_AUTO, /* CUDA if a GPU works and the job is large enough to gain, else the CPU */
    TUFA_BACKEND_CPU,
    TUFA_BACKEND_CUDA,
} tufa_backend;

/* The widest vector instructions that CPU sweeps may use. All give the same bits. */
typedef enum {
    TUFA_SIMD_BEST,
    TUFA_SIMD_PORTABLE,
    TUFA_SIMD_AVX2,
    TUFA_SIMD_AVX512,
} tufa_simd;

/* Called now and then during long work. Return false to cancel it. */
typedef bool (*tufa_progress_fn)(int64_t done, int64_t total, void *user);

/* Zero in any member selects its default. */
typedef struct {
    tufa_backend backend;
    double expected_updates; /* cells x steps, which guides TUFA_BACKEND_AUTO; by default, many */
    int device;              /* the CUDA device number */
    int threads;             /* by default, OpenMP's choice */
    tufa_simd simd;
    size_t memory_limit[2];    /* the most bytes the pool may hold in each tufa_space; by default, all */
    bool separate_allocations; /* gives each array its own allocation, so memory checkers see its ends */
    const char *cache_folder;  /* for compiled GPU code: $TUFA_CACHE, or tufa in the user's cache folder */
    tufa_progress_fn progress;
    void *progress_user;
} tufa_context_options;

/* The options that passing NULL to tufa_context_create selects. */
tufa_context_options tufa_context_defaults(void);

/* Creates a context. When that fails, *context still holds the message and must be destroyed. */
tufa_status tufa_context_create(const tufa_context_options *options, tufa_context **context);

/* Gives up the handle. Objects may be destroyed in any order, and every destroy function accepts NULL. */
void tufa_context_destroy(tufa_context *context);

/* The message of the last call that failed, valid until the next failure. */
const char *tufa_context_error(const tufa_context *context);

/* Sets that message and returns `status`, so that models built on the library fail as it does. An argument
 * may be the previous message. */
tufa_status tufa_context_fail(tufa_context *context, tufa_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* TUFA_BACKEND_CPU or TUFA_BACKEND_CUDA. */
tufa_backend tufa_context_backend(const tufa_context *context);

/* Where this context keeps grids and fields. */
tufa_space tufa_context_space(const tufa_context *context);

/* The processor in words, such as "NVIDIA H100 80GB HBM3" or "CPU, 16 threads, AVX2". */
const char *tufa_context_device_name(const tufa_context *context);

/* The number of CPU threads that the context uses. */
int tufa_context_threads(const tufa_context *context);

/* Replaces the progress callback; NULL removes it. */
void tufa_context_set_progress(tufa_context *context, tufa_progress_fn progress, void *user);

/* "f32", "u8" and so on. */
const char *tufa_type_name(tufa_type type);

TUFA_END_DECLS

#endif
