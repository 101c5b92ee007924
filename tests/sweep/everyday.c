/* Callbacks that are right for every real cell, but would trip over the missing ones that share their
 * vectors. */
#include <string.h>

#include "stencils/odd.h"
#include "support.h"

enum {
    EDGE = 13,
    STEPS = 9,
};

typedef int32_t square[EDGE][EDGE];

static bool is_inside(int x, int y)
{
    return x >= 0 && x < EDGE && y >= 0 && y < EDGE;
}

static int32_t mean_at(square u, int x, int y)
{
    static const int sides[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    int32_t sum = 0, count = 0;
    for (int side = 0; side < 4; side++) {
        if (is_inside(x + sides[side][0], y + sides[side][1])) {
            sum += u[y + sides[side][1]][x + sides[side][0]];
            count++;
        }
    }
    return count ? sum / count : 0;
}

static int32_t upwind_at(square u, int x, int y)
{
    const int from = x + (u[y][x] % 2 ? -1 : 1);
    return is_inside(from, y) && u[y][from] > u[y][x] ? u[y][from] : u[y][x];
}

static void compare(tufa_backend backend, const tufa_stencil *stencil, int32_t (*update)(square, int, int))
{
    square values, expected, next;
    uint64_t seed = 5;
    for (int i = 0; i < EDGE * EDGE; i++)
        values[i / EDGE][i % EDGE] = expected[i / EDGE][i % EDGE] = (int32_t)(random_bits(&seed) % 1000);
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < EDGE * EDGE; i++)
            next[i / EDGE][i % EDGE] = update(expected, i % EDGE, i / EDGE);
        memcpy(expected, next, sizeof next);
    }

    tufa_context *context = test_context(backend);
    const tufa_dense_format format = {.box = tufa_box_of_size(EDGE, EDGE, 1), .type = TUFA_I32};
    const tufa_dense array = tufa_dense_make(values, &format);
    tufa_sweep_options options = {.method = TUFA_METHOD_FUSED};
    tufa_grid *grid;
    tufa_sweep *sweep;
    ASSERT_OK(context, tufa_grid_from_boxes(context, &(tufa_grid_options){.dims = 2}, &format.box, 1, &grid));
    ASSERT_OK(context, tufa_field_create(grid, TUFA_I32, 1, &options.fields[0]));
    ASSERT_OK(context, tufa_field_import(options.fields[0], 0, &array));
    ASSERT_OK(context, tufa_sweep_create(grid, stencil, &options, &sweep));
    ASSERT_OK(context, tufa_sweep_run(sweep, nullptr, STEPS));
    ASSERT_OK(context, tufa_field_export(options.fields[0], 0, &array, 0));
    cr_assert(memcmp(values, expected, sizeof values) == 0);
    tufa_sweep_destroy(sweep);
    tufa_field_destroy(options.fields[0]);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
}

BACKEND_TEST(everyday, may_divide_by_the_number_of_neighbours)
{
    compare(backend, &integer_mean, mean_at);
}

BACKEND_TEST(everyday, may_choose_an_offset_and_leave_a_value_as_it_is)
{
    compare(backend, &sometimes_writes, upwind_at);
}
