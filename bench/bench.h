/* The benchmark cases. Each checks the answer of the work that it times. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <tufa/tufa.h>
#include <tufa/volume.h>

#include "equations.h"
#include "samples.h"

enum {
    BENCH_REAL_TYPES = TUFA_F64 + 1,
    BENCH_MAX_EXTRAS = 4,
    BENCH_MAX_FIGURES = 6,
    BENCH_MAX_LOADS = 4,
};

/* Returns from the calling function unless the call succeeds. */
#define BENCH_TRY(call)                    \
    do {                                   \
        const tufa_status tried_ = (call); \
        if (tried_ != TUFA_OK)             \
            return tried_;                 \
    } while (0)

/* One timed run. */
typedef struct {
    int64_t steps;
    double seconds;
} bench_timing;

/* How the dense loop did on a box. */
typedef struct {
    tufa_box box;
    bench_timing timing;
    bool verified;
} bench_baseline;

/* What the measurements of one run share. Set the first three members, and zero the rest. */
typedef struct {
    tufa_context *context;
    int64_t steps;            /* in a timed run of a stencil; 0 lets the clock decide */
    double accuracy;          /* that trees are asked for; 0 leaves their default */
    double copy_rate;         /* the bytes a second, read plus written, of a copy too large for any cache */
    const char *failure;      /* explains the last failure, where the context cannot */
    char copied_failure[512]; /* room for that, if it comes from a context that is gone */
    bench_baseline baselines[BENCH_EQUATION_COUNT][BENCH_REAL_TYPES]; /* the latest of each, for reuse */
} bench_suite;

/* The geometries that cases generate for themselves. Those of particles have a count, and the rest an edge.
 */
typedef enum {
    BENCH_PLUMMER,
    BENCH_CUBE,
    BENCH_LATTICE,
    BENCH_ENRIGHT,
    BENCH_SOUP,
    BENCH_CLOUD_COUNT,
} bench_cloud;

/* A geometry, loaded once for all the cases that run on it. A particle case generates its own. */
typedef struct {
    tufa_volume *mask; /* NULL for particles */
    bench_cloud cloud;
    bool periodic[3];
    int64_t active;             /* the cells counted in the mask, or the particles, or the edge */
    tufa_grid *grid;            /* in the suite's context */
    const bench_sample *sample; /* that the mask comes from, or NULL */
    bool altered;               /* cropped or stretched, so that the sample's answers do not hold */
} bench_scene;

typedef enum {
    BENCH_DEFAULT,  /* what a user gets */
    BENCH_ONE_STEP, /* one step a call */
    BENCH_OUTSIDE,  /* the same callback, built outside the library */
    BENCH_SORTED,   /* a cell list of particles that are in order already; by default they are shuffled */
    BENCH_PAIRS,    /* a cell list, and from it the list of pairs */
    BENCH_VARIANT_COUNT,
} bench_variant;

/* A row of a particle case. */
typedef struct {
    bench_cloud cloud;
    bench_variant variant;
    int32_t count;           /* that the published figure comes from; 0 ends a list */
    int32_t quick_cpu_count; /* 0: on either back end, it runs only for the published figures */
    bool cpu_only, gpu_only; /* of the published figure */
} bench_load;

/* One way to run a case. Zero in any member selects its default. */
typedef struct {
    tufa_type type;
    bench_variant variant;
    tufa_method method;
} bench_setting;

/* A number that only some cases report. */
typedef struct {
    const char *key;   /* in JSON; NULL ends a list */
    const char *words; /* after the number, in a table */
    double value;
} bench_figure;

typedef struct {
    bench_timing timing;        /* the median run */
    double rate, baseline_rate; /* active cells or particles a second; NaN where there is no baseline */
    size_t bytes;               /* that the work holds in the context's memory */
    const char *method;         /* the sweep that ran, or NULL */
    const char *type;           /* of the values, where the setting has no say in it; or NULL */
    const char *axis;           /* of a solve, or NULL */
    bench_figure figures[BENCH_MAX_FIGURES];
    bool verified;
} bench_result;

/* One kind of measurement: see bench_measure. */
typedef tufa_status (*bench_measure_fn)(bench_suite *suite, const bench_scene *scene, const void *data,
                                        bench_setting setting, bench_result *result);

typedef struct {
    const char *name;
    const char *geometries; /* that it runs on unless told otherwise, separated by commas */
    bench_measure_fn measure;
    const void *data;           /* for `measure` */
    int32_t cpu_edge, gpu_edge; /* of the boxes that published figures come from */
    int bytes_per_cell;         /* the most that any setting needs for a cell of the box, or a particle */
    bool halves;                /* it can store half precision, and does so too unless told otherwise */
    bool wraps;                 /* every geometry is periodic, not only those that are made to be */
    bool lengthy;               /* it runs only when it is named, or for the published figures */

    /* Besides the default, the settings worth knowing on the full box. One of all zeros ends the list. */
    bench_setting extras[BENCH_MAX_EXTRAS];
    bench_load loads[BENCH_MAX_LOADS]; /* only particle cases have any */
} bench_case;

extern const bench_case bench_cases[];
extern const int bench_case_count;

/* The cloud of this name, or BENCH_CLOUD_COUNT. */
bench_cloud bench_find_cloud(const char *name);

/* The variants of a particle case, in which bit n stands for variant n; 0 for any other case. */
unsigned bench_particle_variants(const bench_case *what);

/* "default", "one-step" and so on. */
const char *bench_variant_name(bench_variant variant);

/* Whether the setting is what a user gets, in some precision. */
bool bench_setting_is_plain(bench_setting setting);

/* The edge of a case's generated geometries: the published one, or a quicker one that fits the memory. */
int32_t bench_case_edge(const bench_case *what, tufa_context *context, bool published);

/* Sets the suite's copy rate. */
tufa_status bench_measure_copy(bench_suite *suite);

/* Measures a case in a setting. TUFA_UNSUPPORTED means that the setting does not exist for it here. */
tufa_status bench_measure(bench_suite *suite, const bench_scene *scene, const bench_case *what,
                          bench_setting setting, bench_result *result);

#endif
