/* A stencil on a small grid, with its values in a dense array on the host. */
#ifndef TESTS_GALLERY_PLOT_H
#define TESTS_GALLERY_PLOT_H

#include "support.h"

/* Gives a cell's components, and after them its coefficient. NaN in the first makes it inactive. */
typedef void (*plot_start_fn)(tufa_point cell, const void *data, double *values);

typedef struct {
    const tufa_stencil *stencil;
    tufa_type type;
    int32_t size[3]; /* 0 along unused axes */
    bool periodic;
    plot_start_fn start;
    const void *data;
    tufa_method method;
} plot_spec;

typedef struct {
    tufa_context *context;
    tufa_field *field;
    tufa_sweep *sweep;
    int dims;
    int64_t cells;
    tufa_dense array;
    double *u; /* component 0, x fastest and NaN where inactive, as of the last step */
} plot;

plot plot_make(tufa_context *context, const plot_spec *spec);
void plot_run(plot *plot, const void *params, int64_t steps);
void plot_free(plot *plot);

/* The cell at an index of u. */
tufa_point plot_cell(const plot *plot, int64_t index);

/* The sum of u to a power, over the active cells. */
double plot_moment(const plot *plot, int power);

/* A number in [0, 1) for each cell and seed. */
double cell_noise(tufa_point cell, int seed);

/* Ends the test unless every method that the back end has gives the same bits. */
void assert_methods_agree(tufa_context *context, plot_spec spec, const void *params, int64_t steps);

#endif
