/* A sweep binds a stencil to fields and boundary conditions, and steps them. */
#ifndef TUFA_SWEEP_H
#define TUFA_SWEEP_H

#include <tufa/field.h>
#include <tufa/inserts.h>
#include <tufa/stencil.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_FIELDS = 16,
};

typedef struct tufa_sweep tufa_sweep;

/* The kinds of cell that a callback finds missing. A cell past several faces belongs to the first. */
typedef enum {
    TUFA_AT_INACTIVE, /* inactive cells within the box */
    TUFA_AT_X_LOW,    /* cells past a face that is not periodic */
    TUFA_AT_X_HIGH,
    TUFA_AT_Y_LOW,
    TUFA_AT_Y_HIGH,
    TUFA_AT_Z_LOW,
    TUFA_AT_Z_HIGH,
    TUFA_AT_REGION, /* active cells with a label. They are not updated, and hold any fixed value */
} tufa_place;

/* What a missing neighbour reads as, to a cell that holds u. */
typedef enum {
    TUFA_ZERO_FLUX,   /* u: the default everywhere */
    TUFA_FIXED_VALUE, /* value: it holds at the centre of the missing cell */
    TUFA_FIXED_WALL,  /* 2 value - u: it holds on the wall between the two cells */
    TUFA_FIXED_FLUX,  /* for <tufa/diffusion.h> only: `value` flows in through each unit of area */
} tufa_condition;

/* Where two name the same place and component, the later one counts. */
typedef struct {
    tufa_place place;
    tufa_condition condition;
    double value;
    uint64_t components; /* bit f selects component f; 0 selects all */
    int label;           /* for TUFA_AT_REGION */
} tufa_boundary;

/* How cells are visited. Within a back end, every method gives the same bits. */
typedef enum {
    TUFA_METHOD_AUTO,
    TUFA_METHOD_FUSED,       /* several steps a pass */
    TUFA_METHOD_ONE_STEP,    /* the best method that takes one step a pass */
    TUFA_METHOD_INDEX_TILE,  /* CUDA: active cells only, through a table of slots */
    TUFA_METHOD_WHOLE_BLOCK, /* CUDA: full blocks amid full blocks directly, the others by index tile */
    TUFA_METHOD_CHECKED,     /* CPU, slow: names stray reads and outputs left unwritten */
} tufa_method;

/* Zero in any member but `fields` selects its default. */
typedef struct {
    /* The components of these fields, in order, are the stencil's. All have one type. */
    tufa_field *fields[TUFA_MAX_FIELDS];
    /* Likewise its coefficients. They may have any type but TUFA_F16, and are read as the stencil's. */
    tufa_field *coefficients[TUFA_MAX_FIELDS];

    const tufa_boundary *boundaries; /* one that matches no cell is an error */
    int boundary_count;
    tufa_field *labels; /* one TUFA_U8 a cell, for TUFA_AT_REGION */

    tufa_method method;
    int64_t first_step;   /* the number of the first step, as tufa_step gives it */
    bool allow_nonfinite; /* carries on when a step writes NaN or infinity */

    /* Where tufa_insert puts its values: a batch on the sweep's grid, for a stencil that declares inserts. */
    tufa_inserts *inserts;
} tufa_sweep_options;

/* The default options for stepping one field. */
tufa_sweep_options tufa_sweep_defaults(tufa_field *field);

/* Creates a sweep, which holds a second copy of each stepped field. */
tufa_status tufa_sweep_create(tufa_grid *grid, const tufa_stencil *stencil, const tufa_sweep_options *options,
                              tufa_sweep **sweep);

/* Frees the sweep. Its fields keep their values. */
void tufa_sweep_destroy(tufa_sweep *sweep);

/* Takes steps. `params` points to the stencil's parameter struct. If the run diverges, is cancelled or meets
 * a bad callback, the fields hold the last good step, and tufa_sweep_step says which that is. A run of
 * 0 steps only fits the sweep to a grid that was edited. */
tufa_status tufa_sweep_run(tufa_sweep *sweep, const void *params, int64_t steps);

/* y = stencil(x): one step out of place, without copies. Each of x and y has the sweep's type and all the
 * stencil's components. As in any step, the cells of regions get their fixed values, in x too. The sweep's
 * own fields, step number and reductions stay as they are. After a failed step, y may hold anything. A
 * stencil that inserts is refused. */
tufa_status tufa_sweep_apply(tufa_sweep *sweep, const void *params, tufa_field *x, tufa_field *y);

/* The number of the next step: first_step plus the steps taken. */
int64_t tufa_sweep_step(const tufa_sweep *sweep);

/* A reduction over the last step of the last run; NaN if that run failed or there was none. */
double tufa_sweep_reduction(const tufa_sweep *sweep, int index);

/* The method that the last run took most of its steps with. */
tufa_method tufa_sweep_method(const tufa_sweep *sweep);

/* "auto", "fused", "one-step", "index-tile", "whole-block" or "checked". */
const char *tufa_method_name(tufa_method method);

TUFA_END_DECLS

#endif
