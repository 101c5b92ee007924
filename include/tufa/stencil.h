/* A stencil is a per-cell callback with a declaration of what it reads. <tufa/kernel.h> defines them. */
#ifndef TUFA_STENCIL_H
#define TUFA_STENCIL_H

#include <tufa/context.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_RADIUS = 4,
    TUFA_MAX_COMPONENTS = 64, /* and as many coefficients */
    TUFA_MAX_REDUCTIONS = 8,
    TUFA_MAX_PARAMS_SIZE = 2048,
    TUFA_MAX_INSERTS = 256,       /* by one cell in one step */
    TUFA_MAX_INSERT_OFFSET = 127, /* along each axis */
};

typedef enum {
    TUFA_STAR, /* neighbours along one axis at a time */
    TUFA_BOX,  /* diagonal neighbours too */
} tufa_shape;

typedef enum {
    TUFA_NO_REDUCTION,
    TUFA_SUM,
    TUFA_MIN,
    TUFA_MAX,
} tufa_reduction;

/* What a callback declares. Zero in any member selects its default. */
typedef struct {
    tufa_shape shape;
    int radius;       /* by default 0: the cell alone */
    int components;   /* values a cell that it reads and writes; by default 1 */
    int coefficients; /* values a cell that it only reads */
    tufa_reduction reductions[TUFA_MAX_REDUCTIONS];

    /* Runs on the host before any step. Returns NULL, or why these parameters are refused. */
    const char *(*validate)(const void *params, int dims);

    int inserts; /* the most calls of tufa_insert by one cell in one step */
} tufa_stencil_spec;

/* The cell that a plain function updates. */
typedef struct tufa_site tufa_site;

/* A plain function as a callback, for debugging and for other languages. `params` is what tufa_sweep_run
 * was given. It runs in the checking mode: on the CPU, once a cell and step, on the calling thread. */
typedef void (*tufa_site_fn)(tufa_site *site, const void *params);

/* Made by TUFA_STENCIL or tufa_stencil_from_function. Only `name` and `spec` are for users to read. */
typedef struct {
    const char *name;
    tufa_stencil_spec spec;
    size_t params_size;
    const struct tufa_stencil_code *code;
    tufa_site_fn function;
} tufa_stencil;

/* A stencil that calls a plain function. It serves fields of every type. */
tufa_stencil tufa_stencil_from_function(const char *name, const tufa_stencil_spec *spec,
                                        tufa_site_fn function);

/* Compiles a stencil's GPU sweeps for a compute capability, such as 90, to find errors early. This needs
 * the CUDA toolkit (or returns TUFA_UNSUPPORTED), but neither a GPU nor a CUDA context. */
tufa_status tufa_stencil_compile(tufa_context *context, const tufa_stencil *stencil, tufa_type type, int dims,
                                 int compute_capability);

/* For plain functions: each does what its namesake without "site_" does in <tufa/kernel.h>. */
double tufa_site_get(tufa_site *site, int f);
double tufa_site_neighbor(tufa_site *site, int dx, int dy, int dz, int f);
double tufa_site_neighbor_or(tufa_site *site, int dx, int dy, int dz, int f, double otherwise);
bool tufa_site_has_neighbor(tufa_site *site, int dx, int dy, int dz);
double tufa_site_coefficient(tufa_site *site, int dx, int dy, int dz, int c);
int32_t tufa_site_coordinate(tufa_site *site, int axis);
int64_t tufa_site_step(tufa_site *site);
int tufa_site_dims(tufa_site *site);
void tufa_site_set(tufa_site *site, int f, double value);
void tufa_site_reduce(tufa_site *site, int index, double value);
void tufa_site_insert(tufa_site *site, int dx, int dy, int dz, int f, double value);

TUFA_END_DECLS

#endif
