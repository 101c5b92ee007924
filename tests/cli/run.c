/* tufa run, against a plain dense loop and against itself. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "shell.h"

enum {
    NX = 19,
    NY = 11,
    NZ = 13,
    STEPS = 9,
    SOLID = 7,
    HEATER = 3,
};

#define ALPHA 0.125
#define ROCK "--geometry rock.npy --phase 0,3"
#define STEPPING "--steps 9 --set alpha=0.125 --precision f64 --save end.npy"

typedef struct {
    uint8_t labels[NZ][NY][NX];
    double u[NZ][NY][NX]; /* NaN in the solid */
    bool periodic[3];
    double faces[3][2], walls, heaters; /* NaN where nothing is fixed */
} dense_problem;

/* Writes rock.npy and start.npy. */
static dense_problem random_problem(void)
{
    dense_problem problem = {.faces = {{NAN, NAN}, {NAN, NAN}, {NAN, NAN}}, .walls = NAN, .heaters = NAN};
    uint64_t seed = 3;
    for (int i = 0; i < NX * NY * NZ; i++) {
        const double draw = random_fraction(&seed);
        ((uint8_t *)problem.labels)[i] = draw < 0.3 ? SOLID : draw < 0.33 ? HEATER : 0;
        ((double *)problem.u)[i] = draw < 0.3 ? NAN : random_fraction(&seed);
    }
    write_npy(scratch_path("rock.npy").text,
              "{'descr': '|u1', 'fortran_order': False, 'shape': (13, 11, 19)}", problem.labels,
              sizeof problem.labels);
    write_npy(scratch_path("start.npy").text,
              "{'descr': '=f8', 'fortran_order': False, 'shape': (13, 11, 19)}", problem.u, sizeof problem.u);
    return problem;
}

static void start_from_zero(dense_problem *problem)
{
    for (int i = 0; i < NX * NY * NZ; i++)
        ((double *)problem->u)[i] *= 0;
}

static double cell_value(const dense_problem *problem, const int at[3])
{
    const bool held = problem->labels[at[2]][at[1]][at[0]] == HEATER && !isnan(problem->heaters);
    return held ? problem->heaters : problem->u[at[2]][at[1]][at[0]];
}

/* NaN where no heat crosses. */
static double neighbour_value(const dense_problem *problem, const int from[3], int axis, int side)
{
    const int extent = (int[]){NX, NY, NZ}[axis];
    int at[3] = {from[0], from[1], from[2]};
    at[axis] += side ? 1 : -1;
    if (!problem->periodic[axis] && (at[axis] < 0 || at[axis] == extent))
        return problem->faces[axis][side];
    at[axis] = (at[axis] + extent) % extent;
    return isnan(cell_value(problem, at)) ? problem->walls : cell_value(problem, at);
}

static void step_densely(dense_problem *problem)
{
    dense_problem next = *problem;
    for (int i = 0; i < NX * NY * NZ; i++) {
        const int at[3] = {i % NX, i / NX % NY, i / NX / NY};
        const bool held = ((uint8_t *)problem->labels)[i] == HEATER && !isnan(problem->heaters);
        const double u = cell_value(problem, at);
        double flow = 0;
        for (int face = 0; face < 6 && !held; face++) {
            const double neighbour = neighbour_value(problem, at, face / 2, face % 2);
            flow += isnan(neighbour) ? 0 : neighbour - u;
        }
        ((double *)next.u)[i] = u + ALPHA * flow;
    }
    *problem = next;
}

static void assert_matches_dense_loop(dense_problem *problem, tufa_backend backend, const char *arguments)
{
    tufa_context_destroy(test_context(backend));
    tufa_succeeds("run heat %s " STEPPING " --backend %s", arguments,
                  backend == TUFA_BACKEND_CPU ? "cpu" : "cuda");
    for (int step = 0; step < STEPS; step++)
        step_densely(problem);
    tufa_volume *end = read_result("end.npy");
    assert_extents(end, 3, NX, NY, NZ);
    int wrong = 0;
    FOR_EACH_VOXEL(end)
    {
        const double actual = value_at(end, x, y, z, 0), expected = problem->u[z][y][x];
        wrong += isnan(expected) ? !isnan(actual) : !(fabs(actual - expected) < 1e-13);
    }
    cr_assert_eq(wrong, 0, "%d cells differ after %s", wrong, arguments);
    tufa_volume_destroy(end);
}

BACKEND_TEST(cli_heat, enters_from_the_low_x_face_by_default)
{
    dense_problem problem = random_problem();
    start_from_zero(&problem);
    problem.faces[0][0] = 1;
    assert_matches_dense_loop(&problem, backend, ROCK);
}

BACKEND_TEST(cli_heat, has_no_source_with_init)
{
    dense_problem problem = random_problem();
    assert_matches_dense_loop(&problem, backend, ROCK " --init start.npy");
}

BACKEND_TEST(cli_heat, takes_its_grid_from_init_and_wraps_only_where_told)
{
    dense_problem problem = random_problem();
    problem.periodic[0] = problem.periodic[2] = true;
    assert_matches_dense_loop(&problem, backend, "--init start.npy --periodic xz --method one-step");
}

BACKEND_TEST(cli_heat, holds_the_values_of_fix)
{
    dense_problem problem = random_problem();
    start_from_zero(&problem);
    problem.faces[1][1] = 2;
    problem.faces[2][0] = -1;
    problem.walls = 0.5;
    problem.heaters = 4;
    assert_matches_dense_loop(&problem, backend,
                              ROCK " --fix y+=2 --fix z-=-1 --fix walls=0.5 --fix label:3=4");
}

Test(cli_run, refuses_a_start_with_nan_in_active_cells)
{
    random_problem();
    tufa_exits(2, "NaN or infinite", "run heat --geometry full --init start.npy");
    tufa_exits(2, "[f, z, y, x]", "run gray-scott --init start.npy");
}

Test(cli_run, resumes_from_a_saved_field_to_the_same_bits)
{
    static const char *const cases[][2] = {
        {"heat", "--geometry shell --size 30 --precision f64"},
        {"gray-scott", "--geometry ball --size 24,20,22"},
        {"gray-scott", "--geometry pack --size 90,70"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        tufa_succeeds("run %s %s --steps 30 --save whole.npy", cases[i][0], cases[i][1]);
        tufa_succeeds("run %s %s --steps 11 --save part.npy", cases[i][0], cases[i][1]);
        tufa_succeeds("run %s --init part.npy --steps 19 --save part.npy", cases[i][0]);
        cr_assert_eq(run_program("cmp", "whole.npy part.npy").status, 0, "%s", cases[i][1]);
    }
}

Test(cli_run, takes_a_2d_start_with_its_components_first)
{
    write_npy(scratch_path("uv.npy").text, "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 1, 3)}",
              "\1\2\3\4\5\6", 6);
    tufa_succeeds("run gray-scott --init uv.npy --steps 0 --save end.npy");
    tufa_volume *end = read_result("end.npy");
    cr_assert(value_at(end, 2, 0, 0, 0) == 3 && value_at(end, 0, 0, 0, 1) == 4);
    tufa_volume_destroy(end);
}

Test(cli_run, starts_half_hot_where_there_is_no_inlet_and_reports_in_json)
{
    tufa_exits(0, "no active cell touches the low-x face", "run heat --geometry ball --size 64 --steps 0");
    const outcome run = tufa_exits(0, "periodic x", "run heat --size 10,6 --periodic x --steps 5 --json");
    json_t *object = parse_output(&run);
    assert_json(json_object_get(object, "shape"), "[10, 6, 1]");
    assert_json(json_object_get(object, "active_cells"), "60");
    assert_json(json_object_get(object, "steps"), "5");
    assert_json(json_object_get(object, "backend"), "\"cpu\"");
    const json_t *u = json_array_get(json_object_get(object, "fields"), 0);
    cr_assert_float_eq(json_real_value(json_object_get(u, "sum")), 30, 1e-4);
    cr_assert_lt(json_real_value(json_object_get(u, "max")), 1);
    json_decref(object);
}

/* A pattern has many cells rich in v and many poor in it; a reaction that died or filled the box has not. */
Test(cli_run, gray_scott_grows_a_pattern_by_default)
{
    static const char *const sizes[] = {"96,96", "40"};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        tufa_succeeds("run gray-scott --size %s --save end.npy", sizes[i]);
        tufa_volume *end = read_result("end.npy");
        double rich = 0, poor = 0;
        FOR_EACH_VOXEL(end)
        {
            rich += value_at(end, x, y, z, 1) > 0.25;
            poor += value_at(end, x, y, z, 1) < 0.12;
        }
        cr_assert_gt(fmin(rich, poor) / tufa_box_volume(&end->array.box), 0.1, "size %s", sizes[i]);
        tufa_volume_destroy(end);
    }
}
