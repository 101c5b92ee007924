/* A field gives each active cell of a grid one or more values of one type. */
#ifndef TUFA_FIELD_H
#define TUFA_FIELD_H

#include <tufa/grid.h>
#include <tufa/sparse.h>

TUFA_BEGIN_DECLS

typedef struct tufa_field tufa_field;

/* Of one component over the active cells. The first three leave NaN and infinity out. */
typedef struct {
    double sum, min, max; /* with no finite value: 0, infinity and -infinity */
    int64_t nonfinite;
} tufa_field_summary;

/* Works on one block. The accessor is the function's own to move. */
typedef void (*tufa_block_fn)(tufa_sparse_accessor *accessor, int32_t block, void *user);

/* Creates a field of zeros. The type is TUFA_F32, TUFA_F64, TUFA_F16, TUFA_I32 or TUFA_U8. */
tufa_status tufa_field_create(tufa_grid *grid, tufa_type type, int components, tufa_field **field);

/* Gives up the handle; the field lasts as long as the sweeps that use it do. */
void tufa_field_destroy(tufa_field *field);

/* Returns the field as a second handle, which needs a tufa_field_destroy of its own. */
tufa_field *tufa_field_retain(tufa_field *field);

/* The grid that the field lives on. */
tufa_grid *tufa_field_grid(const tufa_field *field);

/* The type of its values. */
tufa_type tufa_field_type(const tufa_field *field);

/* The number of values a cell. */
int tufa_field_components(const tufa_field *field);

/* Sets one component of every cell. */
tufa_status tufa_field_fill(tufa_field *field, int component, double value);

/* Copies a host or device array into components first, first + 1, ... of the active cells in its box.
 * Types are converted as tufa_value_store does. */
tufa_status tufa_field_import(tufa_field *field, int first, const tufa_dense *array);

/* The reverse. Cells of the array's box that are inactive, or outside the grid's box, get `inactive`. */
tufa_status tufa_field_export(const tufa_field *field, int first, const tufa_dense *array, double inactive);

/* Sums in double, in an order that does not depend on the thread count or the back end. */
tufa_status tufa_field_summarize(const tufa_field *field, int component, tufa_field_summary *summary);

/* An accessor for code that runs in `space`, which must be the context's. A sweep moves the values of the
 * fields that it steps, so take a new accessor after each tufa_sweep_run, and after each edit. */
tufa_status tufa_field_access(tufa_field *field, tufa_space space, tufa_sparse_accessor *accessor);

/* Calls a plain function for every block, from the context's threads at once. CPU contexts only. */
tufa_status tufa_field_for_each_block(tufa_field *field, tufa_block_fn function, void *user);

TUFA_END_DECLS

#endif
