/* A lattice's insides. grid/visit.h says where its populations lie. */
#ifndef TF_LATTICE_H
#define TF_LATTICE_H

#include <tufa/lattice.h>

#include "grid/visitor.h"

TUFA_BEGIN_DECLS

/* A callback, made ready for one kind of visit and one set of types. */
typedef struct tf_job {
    tf_visit_problem problem;
    tf_visit_plan *plan;
    struct tf_job *next;
} tf_job;

/* Two elements of the populations. */
typedef struct {
    int64_t first, second;
} tf_swap;

/* The collision bounces back whatever leaves the stepped cells. The rule then changes some of that, in the
 * listed cells, and swaps take some across seams and along mirrors. */
typedef struct {
    int64_t listed, swap_count;
    int64_t *places;    /* as in tf_visit_pass */
    char *coefficients; /* the rule's, each for all listed cells */
    char *passed;       /* likewise: what left along each direction in the last step, then what returned */
    tf_swap *swaps;
} tf_links;

/* What the missing cells are, by their code. */
typedef struct {
    uint8_t boundaries[TUFA_CODE_COUNT_]; /* one more than the boundary's number, or 0 */
    bool mirrors[TUFA_CODE_COUNT_];
    uint8_t priorities[TUFA_CODE_COUNT_];
    const uint8_t *labels; /* NULL if no region is named */
} tf_place_table;

struct tufa_lattice {
    tufa_context *context;
    tufa_grid *grid;
    tufa_velocity_set velocities;
    tufa_field *populations, *coefficients[TUFA_MAX_FIELDS + 1];
    int boundary_count;

    uint64_t *stepped;
    uint8_t *surroundings;
    bool has_idle_cells;
    tf_links links;
    tf_job *jobs, *by_slots, *by_links, *rule;

    unsigned long long *outcome;
    int64_t step;
    bool swapped, diverged;
};

/* The type in which callbacks see populations of a type. */
TUFA_INLINE tufa_type tf_real_type_of(tufa_type type)
{
    return type == TUFA_F64 ? TUFA_F64 : TUFA_F32;
}

/* Refuses a set that breaks the rules of <tufa/velocities.h>. */
tufa_status tf_velocities_check(tufa_context *context, const tufa_velocity_set *velocities);

/* Refuses a callback unless it declares these counts. */
tufa_status tf_callback_check(tufa_context *context, const tufa_pointwise *callback, const char *role,
                              int components, int64_t coefficients);

/* Lists the types of the components of fields, up to the first NULL, and checks them against the callback. */
tufa_status tf_problem_take_fields(tf_visit_problem *problem, const char *role, int components,
                                   tufa_field *const *coefficients);

/* Finds or makes the job for a problem that lacks only what the lattice knows. The lattice keeps it. */
tufa_status tf_job_find(tufa_lattice *lattice, const tf_visit_problem *problem, tf_job **job);
void tf_jobs_destroy(tufa_lattice *lattice);

/* Refuses missing parameters, and stands in for those of a callback that has none. */
tufa_status tf_params_check(tufa_context *context, const tufa_pointwise *callback, const void **params);

/* Binds a field to be updated in place, and fields of coefficients. */
void tf_operands_bind(tf_visit_operands *operands, const tufa_field *values, tufa_field *const *coefficients);

/* The pass for the lattice as it stands, with no outcome. */
tf_visit_pass tf_lattice_pass(const tufa_lattice *lattice);

/* Marks the cells that are stepped, and each block's surroundings. */
tufa_status tf_lattice_find_cells(tufa_lattice *lattice, const tf_place_table *places);

/* Plans the links that do more than bounce back. */
tufa_status tf_lattice_find_links(tufa_lattice *lattice, const tf_place_table *places,
                                  const tufa_lattice_options *options);

/* Refuses a lattice that has diverged. */
tufa_status tf_lattice_check_sound(const tufa_lattice *lattice);

/* Waits for the queued passes, and marks the lattice as diverged if one failed. */
tufa_status tf_lattice_take_outcome(tufa_lattice *lattice);

/* Brings each population to its own array and cell, if the last step left it elsewhere. */
tufa_status tf_lattice_settle(tufa_lattice *lattice);

TUFA_END_DECLS

#endif
