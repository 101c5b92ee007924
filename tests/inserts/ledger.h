/* A grid, a field and a batch, beside a plain dense model of them. */
#ifndef TESTS_INSERTS_LEDGER_H
#define TESTS_INSERTS_LEDGER_H

#include "../support.h"

enum {
    LEDGER_COMPONENTS = 2,
    LEDGER_FILLING = 7, /* of the last component */
};

typedef struct {
    bool active;
    double values[LEDGER_COMPONENTS];
    bool has_pending[LEDGER_COMPONENTS];
    double pending[LEDGER_COMPONENTS];
} ledger_cell;

typedef struct {
    tufa_context *context;
    tufa_grid_options shape; /* whose box is the model's, also where the grid is unbounded */
    tufa_inserts_options options;
    tufa_grid *grid;
    tufa_field *field;
    tufa_inserts *inserts;
    ledger_cell *cells;
    int count;
} ledger;

/* With seams, without, smaller than a stencil's reach, and unbounded; all have negative coordinates. */
extern const tufa_grid_options ledger_shapes[6];

/* Two cells in five are active, and hold whole numbers from 0 to 9. */
ledger ledger_make(tufa_context *context, const tufa_grid_options *shape, tufa_type type,
                   tufa_inserts_options options, uint64_t seed);
void ledger_free(ledger *book);

tufa_point ledger_point(const ledger *book, int index);

/* NULL outside the box, after any wrapping. */
ledger_cell *ledger_find(const ledger *book, tufa_point point);

/* Gives the model a value, which comes after all that it has. */
void ledger_note(ledger *book, tufa_point point, int component, double value);

/* Compares the grid and the field with the model. */
void ledger_assert_agrees(const ledger *book);

/* Flushes both, and compares them. */
void ledger_flush(ledger *book);

/* Component 0 of a cell; NaN if it is not active. */
double ledger_value(const tufa_field *field, tufa_point cell);

#endif
