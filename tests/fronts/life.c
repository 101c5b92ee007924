/* Life, against a plain dense loop and known patterns. */
#include <string.h>

#include "../support.h"

enum {
    EDGE = 150,
    SOUP_WIDTH = 43,
    SOUP_HEIGHT = 37,
    MARGIN = 52, /* of the dense board, before cell 0 */
};

typedef uint8_t board[EDGE][EDGE];

typedef struct {
    tufa_context *context;
    tufa_field *cells;
    tufa_life *life;
} game;

static game start_pattern(tufa_context *context, const char *rle)
{
    game made = {.context = context};
    ASSERT_OK(context, tufa_life_read_rle(context, nullptr, rle, nullptr, &made.cells));
    ASSERT_OK(context, tufa_life_create(made.cells, nullptr, &made.life));
    return made;
}

static tufa_life_census play(const game *playing, int64_t generations)
{
    tufa_life_census census;
    ASSERT_OK(playing->context, tufa_life_run(playing->life, generations));
    ASSERT_OK(playing->context, tufa_life_take_census(playing->life, &census));
    return census;
}

static void end(game *playing)
{
    tufa_life_destroy(playing->life);
    tufa_field_destroy(playing->cells);
}

static void read_board(const game *playing, board values)
{
    const tufa_box box = {{-MARGIN, -MARGIN}, {EDGE - MARGIN, EDGE - MARGIN, 1}};
    const tufa_dense array = tufa_dense_make(values, &(tufa_dense_format){.box = box, .type = TUFA_U8});
    ASSERT_OK(playing->context, tufa_field_export(playing->cells, 0, &array, 0));
}

static int alive_at(board cells, const tufa_grid_options *grid, int x, int y)
{
    x = grid->periodic[0] ? (x + SOUP_WIDTH) % SOUP_WIDTH : x;
    y = grid->periodic[1] ? (y + SOUP_HEIGHT) % SOUP_HEIGHT : y;
    return cells[y + MARGIN][x + MARGIN];
}

/* Returns the population. */
static int64_t step_plainly(board cells, const tufa_grid_options *grid, tufa_life_rule rule)
{
    board next = {};
    int64_t population = 0;
    const tufa_box inner = {{1 - MARGIN, 1 - MARGIN}, {EDGE - MARGIN - 1, EDGE - MARGIN - 1, 1}};
    const tufa_box box = grid->unbounded ? inner : grid->box;
    for (int y = box.lo[1]; y < box.hi[1]; y++)
        for (int x = box.lo[0]; x < box.hi[0]; x++) {
            const int alive = alive_at(cells, grid, x, y);
            int around = -alive;
            for (int k = 0; k < 9; k++)
                around += alive_at(cells, grid, x + k % 3 - 1, y + k / 3 - 1);
            population += next[y + MARGIN][x + MARGIN] = (alive ? rule.survives : rule.born) >> around & 1;
        }
    memcpy(cells, next, sizeof next);
    return population;
}

static void assert_soup_is_plain(tufa_context *context, const tufa_grid_options *grid, const char *rule_text,
                                 uint64_t seed)
{
    game playing = {.context = context};
    tufa_life_rule rule;
    ASSERT_OK(context, tufa_life_parse_rule(context, rule_text, &rule));
    ASSERT_OK(context,
              tufa_life_make_soup(context, grid, &(tufa_life_soup){SOUP_WIDTH, SOUP_HEIGHT, 0.4, seed},
                                  &playing.cells));
    ASSERT_OK(context, tufa_life_create(playing.cells, &rule, &playing.life));
    board expected, found;
    read_board(&playing, expected);
    static const int legs[] = {1, 8, 3, 21, 16};
    for (int i = 0; i < COUNT_OF(legs); i++) {
        int64_t population = 0;
        for (int generation = 0; generation < legs[i]; generation++)
            population = step_plainly(expected, grid, rule);
        cr_assert_gt(population, 0);
        cr_assert_eq(play(&playing, legs[i]).population, population, "%s, leg %d", rule_text, i);
        read_board(&playing, found);
        cr_assert_arr_eq(found, expected, sizeof found, "%s, leg %d", rule_text, i);
    }
    end(&playing);
}

BACKEND_TEST(life, soups_match_a_plain_loop)
{
    tufa_context *context = test_context(backend);
    const tufa_box box = tufa_box_of_size(SOUP_WIDTH, SOUP_HEIGHT, 1);
    const tufa_grid_options grids[] = {
        {.unbounded = true}, {.box = box}, {.box = box, .periodic = {true, true}}};
    static const char *const rules[] = {"B3/S23", "b36/s23",
                                        "B1357/S02468"}; /* the last spreads at full speed */
    for (int i = 0; i < 9; i++)
        assert_soup_is_plain(context, &grids[i % 3], rules[i / 3], i);
    tufa_context_destroy(context);
}

BACKEND_TEST(life, known_patterns_have_their_populations)
{
    tufa_context *context = test_context(backend);
    game playing = start_pattern(context, tufa_life_pattern("r-pentomino"));
    const tufa_life_census census = play(&playing, 1103);
    cr_assert_eq(census.generation, 1103);
    cr_assert_eq(census.population, 116);
    end(&playing);

    playing = start_pattern(context, tufa_life_pattern("gosper-gun"));
    cr_assert_eq(play(&playing, 300).population, 36 + 10 * 5); /* a glider in every 30 generations */
    end(&playing);

    playing = start_pattern(context, "#C Diehard\nx = 8, y = 3, rule = B3/S23\n6bo$2o$bo3b\n3o!");
    cr_assert_gt(play(&playing, 129).population, 0);
    cr_assert_eq(play(&playing, 1).population, 0);
    cr_assert_eq(play(&playing, 20).generation, 150);
    end(&playing);
    tufa_context_destroy(context);
}

BACKEND_TEST(life_large, a_glider_travels_10000_cells_in_constant_memory)
{
    tufa_context *context = test_context(backend);
    const tufa_space space = tufa_context_space(context);
    game playing = start_pattern(context, "3o$o$bo!"); /* up and to the left */
    play(&playing, 2000);
    const tufa_memory_report early = tufa_memory_query(context, space);
    const tufa_life_census census = play(&playing, 38000);
    cr_assert_eq(census.population, 5);
    cr_assert_arr_eq(&census.bounds, (&(tufa_box){{-10000, -10000}, {-9997, -9997, 1}}), sizeof(tufa_box));
    cr_assert_leq(tufa_memory_query(context, space).total.peak, early.total.peak);
#ifndef __SANITIZE_ADDRESS__
    cr_assert_eq(tufa_memory_query(context, space).system_allocations, early.system_allocations);
#endif
    end(&playing);
    tufa_context_destroy(context);
}

Test(life, reads_rules_and_refuses_bad_input)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_life_rule rule;
    tufa_field *cells;
    tufa_life *life;
    static const char *const bad_rules[] = {"", "B3", "B9/S2", "B3/S23x", "S23/B3"};
    for (int i = 0; i < COUNT_OF(bad_rules); i++)
        ASSERT_FAILS(context, tufa_life_parse_rule(context, bad_rules[i], &rule), TUFA_INVALID,
                     "like B3/S23");
    ASSERT_FAILS(context, tufa_life_read_rle(context, nullptr, "3o$2b", nullptr, &cells), TUFA_INVALID,
                 "without");
    ASSERT_FAILS(context, tufa_life_read_rle(context, nullptr, "3o$2q!", nullptr, &cells), TUFA_INVALID,
                 "'q'");
    ASSERT_FAILS(context, tufa_life_read_rle(context, nullptr, "99999999999999999999o!", nullptr, &cells),
                 TUFA_INVALID, "past coordinate");
    ASSERT_FAILS(context, tufa_life_read_rle(context, nullptr, tufa_life_pattern("none"), nullptr, &cells),
                 TUFA_INVALID, "no such pattern");

    ASSERT_OK(context,
              tufa_life_read_rle(context, nullptr, "x = 3, y = 1, rule = 23/036\r\n10o!", &rule, &cells));
    cr_assert_eq(tufa_grid_active_count(tufa_field_grid(cells)), 10);
    cr_assert(rule.born == 0x49 && rule.survives == 0xc);
    ASSERT_FAILS(context, tufa_life_create(cells, &rule, &life), TUFA_INVALID, "B0");
    ASSERT_OK(context, tufa_field_fill(cells, 0, 255));
    ASSERT_FAILS(context, tufa_life_create(cells, nullptr, &life), TUFA_INVALID, "0 or 1");
    tufa_field_destroy(cells);
    tufa_context_destroy(context);
}

Test(cuda_sanitize, life)
{
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
    assert_soup_is_plain(context, &(tufa_grid_options){.unbounded = true}, "B3/S23", 1);
    tufa_context_destroy(context);
}
