#include "ledger.h"

#include <math.h>
#include <stdlib.h>

const tufa_grid_options ledger_shapes[6] = {
    {.dims = 3, .box = {{-5, -3, -9}, {8, 7, 2}}, .periodic = {true, true, true}},
    {.dims = 2, .box = {{-40, -9, 0}, {24, 11, 1}}, .periodic = {true}},
    {.dims = 1, .box = {{-300, 0, 0}, {301, 1, 1}}, .periodic = {true}},
    {.dims = 3, .box = {{-9, -4, -2}, {8, 5, 7}}},
    {.dims = 3, .box = {{-1, -1, -1}, {2, 0, 1}}, .periodic = {true, true, true}},
    {.dims = 3, .box = {{-11, -6, -3}, {3, 4, 9}}, .unbounded = true},
};

static tufa_dense dense_of(const ledger *book, double *values)
{
    return tufa_dense_make(values, &(tufa_dense_format){.box = book->shape.box,
                                                        .type = TUFA_F64,
                                                        .components = LEDGER_COMPONENTS,
                                                        .layout = TUFA_ZYXF});
}

ledger ledger_make(tufa_context *context, const tufa_grid_options *shape, tufa_type type,
                   tufa_inserts_options options, uint64_t seed)
{
    ledger book = {
        .context = context, .shape = *shape, .options = options, .count = (int)tufa_box_volume(&shape->box)};
    book.cells = test_allocate(book.count, sizeof *book.cells);
    tufa_point *points = test_allocate(book.count, sizeof *points);
    double (*values)[LEDGER_COMPONENTS] = test_allocate(book.count, sizeof *values);
    int active = 0;
    for (int i = 0; i < book.count; i++) {
        book.cells[i].active = i == 0 || random_bits(&seed) % 5 < 2;
        if (book.cells[i].active)
            points[active++] = ledger_point(&book, i);
        for (int f = 0; f < LEDGER_COMPONENTS; f++)
            values[i][f] = book.cells[i].values[f] = (double)(random_bits(&seed) % 10);
    }
    const tufa_grid_options unbounded = {.dims = shape->dims, .unbounded = true};
    const tufa_dense dense = dense_of(&book, *values);
    ASSERT_OK(context, tufa_grid_from_points(context, shape->unbounded ? &unbounded : shape, points, active,
                                             &book.grid));
    ASSERT_OK(context, tufa_field_create(book.grid, type, LEDGER_COMPONENTS, &book.field));
    ASSERT_OK(context, tufa_field_import(book.field, 0, &dense));
    ASSERT_OK(context, tufa_field_set_filling(book.field, LEDGER_COMPONENTS - 1,
                                              (tufa_filling){.value = LEDGER_FILLING}));
    ASSERT_OK(context, tufa_inserts_create(book.field, &options, &book.inserts));
    free(points);
    free(values);
    return book;
}

void ledger_free(ledger *book)
{
    tufa_grid_destroy(book->grid);
    tufa_field_destroy(book->field);
    tufa_inserts_destroy(book->inserts);
    free(book->cells);
}

tufa_point ledger_point(const ledger *book, int index)
{
    tufa_point point;
    for (int axis = 0; axis < 3; axis++) {
        const int extent = (int)tufa_box_extent(&book->shape.box, axis);
        point.at[axis] = book->shape.box.lo[axis] + index % extent;
        index /= extent;
    }
    return point;
}

ledger_cell *ledger_find(const ledger *book, tufa_point point)
{
    int index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const int extent = (int)tufa_box_extent(&book->shape.box, axis);
        int64_t at = (int64_t)point.at[axis] - book->shape.box.lo[axis];
        if (book->shape.periodic[axis])
            at = (at % extent + extent) % extent;
        if (at < 0 || at >= extent)
            return nullptr;
        index = index * extent + (int)at;
    }
    return &book->cells[index];
}

static double merged(tufa_merge merge, double earlier, double later)
{
    const double results[] = {earlier + later, fmin(earlier, later), fmax(earlier, later), earlier, later};
    return results[merge];
}

void ledger_note(ledger *book, tufa_point point, int component, double value)
{
    ledger_cell *cell = ledger_find(book, point);
    if (!cell)
        return;
    cell->pending[component] =
        cell->has_pending[component] ? merged(book->options.merge, cell->pending[component], value) : value;
    cell->has_pending[component] = true;
}

void ledger_assert_agrees(const ledger *book)
{
    double (*values)[LEDGER_COMPONENTS] = test_allocate(book->count, sizeof *values);
    const tufa_dense dense = dense_of(book, *values);
    ASSERT_OK(book->context, tufa_grid_validate(book->grid));
    ASSERT_OK(book->context, tufa_field_export(book->field, 0, &dense, INFINITY));
    int active = 0;
    for (int i = 0; i < book->count; i++) {
        active += book->cells[i].active;
        for (int f = 0; f < LEDGER_COMPONENTS; f++) {
            const double expected = book->cells[i].active ? book->cells[i].values[f] : INFINITY;
            if (values[i][f] != expected)
                cr_assert_fail("component %d of cell %d is %g, not %g, with merge %d in %dD", f, i,
                               values[i][f], expected, book->options.merge, book->shape.dims);
        }
    }
    cr_assert_eq(tufa_grid_active_count(book->grid), active);
    free(values);
}

static void settle(const ledger *book, ledger_cell *cell)
{
    const tufa_type type = tufa_field_type(book->field);
    const bool own_counts = cell->active && !book->options.replaces;
    if (!cell->active) {
        cell->values[0] = 0;
        cell->values[LEDGER_COMPONENTS - 1] = LEDGER_FILLING;
    }
    for (int f = 0; f < LEDGER_COMPONENTS; f++) {
        if (!cell->has_pending[f])
            continue;
        union {
            double wide;
            float narrow;
            int32_t integer;
            uint16_t half;
        } stored;
        tufa_value_store(&stored, type,
                         own_counts ? merged(book->options.merge, cell->values[f], cell->pending[f])
                                    : cell->pending[f]);
        cell->values[f] = tufa_value_load(&stored, type);
        cell->has_pending[f] = false;
        cell->active = true;
    }
}

void ledger_flush(ledger *book)
{
    ASSERT_OK(book->context, tufa_inserts_flush(book->inserts));
    cr_assert_eq(tufa_inserts_count(book->inserts), 0);
    for (int i = 0; i < book->count; i++)
        settle(book, &book->cells[i]);
    ledger_assert_agrees(book);
}

double ledger_value(const tufa_field *field, tufa_point cell)
{
    const int32_t *at = cell.at;
    double value = 0;
    const tufa_dense dense = tufa_dense_make(
        &value, &(tufa_dense_format){.box = {{at[0], at[1], at[2]}, {at[0] + 1, at[1] + 1, at[2] + 1}},
                                     .type = TUFA_F64});
    ASSERT_OK(tufa_grid_context(tufa_field_grid(field)), tufa_field_export(field, 0, &dense, NAN));
    return value;
}
