/* Radius and k-nearest queries, against brute force. */
#include <math.h>
#include <stdlib.h>

#include "tree/cloud.h"

enum {
    POINTS = 37,
};

typedef struct {
    cloud set;
    tufa_tree *tree;
    int32_t *order;
    double at[POINTS][3], packed[3 * POINTS];
} search;

typedef struct {
    double square;
    int32_t rank; /* in the sorted order */
} candidate;

/* Points on particles, near them, and far outside. */
static void search_open(search *made, tufa_context *context, cloud_spec spec, int leaf_size)
{
    *made = (search){.set = cloud_create(context, spec)};
    const cloud *set = &made->set;
    ASSERT_OK(context, tufa_tree_create(set->particles, &(tufa_tree_options){leaf_size}, &made->tree));
    made->order = test_allocate(set->count + 1, sizeof *made->order);
    ASSERT_OK(context, tufa_tree_read_order(made->tree, made->order));
    uint64_t random = 3;
    const double spreads[] = {0, 1e-3, 0.5, 1e4};
    for (int i = 0; i < POINTS; i++)
        for (int axis = 0; axis < set->dims; axis++)
            made->packed[i * set->dims + axis] = made->at[i][axis] =
                set->at[i % (set->count + 1)][axis] + spreads[i % 4] * (random_fraction(&random) - 0.5);
}

static void search_close(search *made)
{
    tufa_tree_destroy(made->tree);
    free(made->order);
    cloud_destroy(&made->set);
}

static tufa_match_arrays take_matches(tufa_context *context, tufa_matches *matches, int rows)
{
    const int64_t count = tufa_matches_count(matches);
    const tufa_match_arrays found = {test_allocate(rows + 1, sizeof(int64_t)),
                                     test_allocate(count + 1, sizeof(int32_t)),
                                     test_allocate(count + 1, sizeof(double))};
    ASSERT_OK(context, tufa_matches_read(matches, &found));
    cr_assert(found.starts[0] == 0 && found.starts[rows] == count);
    tufa_matches_destroy(matches);
    return found;
}

static void free_matches(tufa_match_arrays found)
{
    free(found.starts);
    free(found.places);
    free(found.distances);
}

static int compare_candidates(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return a->square != b->square ? (a->square > b->square) - (a->square < b->square) : a->rank - b->rank;
}

/* With a k of 0, the radius alone decides. */
static int brute_force(const search *in, const double at[3], int self, double radius, int k, candidate *row)
{
    int count = 0;
    for (int32_t rank = 0; rank < in->set.count; rank++) {
        double square = 0;
        for (int axis = 0; axis < 3; axis++)
            square += pow(in->set.at[in->order[rank]][axis] - at[axis], 2);
        if (in->order[rank] != self && (k || sqrt(square) <= radius))
            row[count++] = (candidate){square, rank};
    }
    if (k)
        qsort(row, count, sizeof *row, compare_candidates);
    return k && k < count ? k : count;
}

/* Of many rows, it checks an even sample. */
static void assert_query(const search *in, const tufa_query_points *points, double radius, int k)
{
    const cloud *set = &in->set;
    tufa_matches *matches;
    ASSERT_OK(set->context, k ? tufa_tree_find_nearest(in->tree, points, k, &matches)
                              : tufa_tree_find_within(in->tree, points, radius, &matches));
    const int rows = points ? (int)points->count : set->count;
    const tufa_match_arrays found = take_matches(set->context, matches, rows);
    candidate *exact = test_allocate(set->count + 1, sizeof *exact);
    for (int row = 0; row < rows; row += 1 + rows / 40) {
        const int count =
            brute_force(in, points ? in->at[row] : set->at[row], points ? -1 : row, radius, k, exact);
        const int64_t start = found.starts[row];
        REQUIRE(found.starts[row + 1] - start == count, "row %d should have %d entries", row, count);
        for (int i = 0; i < count; i++)
            REQUIRE(found.places[start + i] == in->order[exact[i].rank] &&
                        found.distances[start + i] == sqrt(exact[i].square),
                    "entry %d of row %d, for radius %g and k %d", i, row, radius, k);
    }
    free(exact);
    free_matches(found);
}

BACKEND_TEST(tree_query, equals_brute_force)
{
    tufa_context *context = test_context(backend);
    const int ks[] = {1, 7, 32, 33, TUFA_MAX_NEAREST}, leaf_sizes[] = {0, 1, 7, TUFA_MAX_LEAF_SIZE};
    const double radii[] = {0, 0.01, 0.3, 1, M_SQRT2};
    int turn = 0;
    for (cloud_shape shape = 0; shape < SHAPE_COUNT; shape++)
        for (int dims = 1; dims <= 3; dims++, turn++) {
            search in;
            search_open(&in, context,
                        (cloud_spec){shape, 500 + 13 * turn, dims, turn / 4 % 2, .sorted = turn % 2},
                        leaf_sizes[turn % 4]);
            const tufa_query_points on_host = {in.packed, POINTS, TUFA_HOST_MEMORY};
            const tufa_query_points in_context = {copy_to_context(context, in.packed, sizeof in.packed),
                                                  POINTS, tufa_context_space(context)};
            for (int i = 0; i < COUNT_OF(ks); i++) {
                const tufa_query_points *points[] = {nullptr, &on_host, &in_context};
                assert_query(&in, points[(i + turn) % 3], radii[i], 0);
                assert_query(&in, points[(i + turn) % 3], 0, ks[i]);
            }
            search_close(&in);
        }
    tufa_context_destroy(context);
}

BACKEND_TEST(tree_query, serves_few_particles_no_points_and_a_crowd)
{
    tufa_context *context = test_context(backend);
    search in;
    for (int count = 0; count <= 3; count++) {
        search_open(&in, context, (cloud_spec){UNIFORM, .count = count}, 0);
        const tufa_query_points some = {in.packed, .count = POINTS}, none = {},
                                *points[] = {nullptr, &some, &none};
        for (int i = 0; i < COUNT_OF(points); i++) {
            assert_query(&in, points[i], INFINITY, 0);
            assert_query(&in, points[i], 0, 2);
        }
        search_close(&in);
    }
    search_open(&in, context, (cloud_spec){ONE_POINT, .count = 50000}, 0);
    assert_query(&in, nullptr, 0, 3);
    search_close(&in);
    tufa_context_destroy(context);
}

BACKEND_TEST(tree_query, a_nearest_distance_finds_its_particle_as_a_radius)
{
    tufa_context *context = test_context(backend);
    search in;
    search_open(&in, context, (cloud_spec){UNIFORM, 200, .type = TUFA_F64}, 0);
    const tufa_query_points point = {in.at[2], .count = 1};
    tufa_matches *matches;
    ASSERT_OK(context, tufa_tree_find_nearest(in.tree, &point, 40, &matches));
    const tufa_match_arrays nearest = take_matches(context, matches, 1);
    for (int i = 0; i < 80; i++) {
        const double distance = nearest.distances[i / 2];
        ASSERT_OK(context, tufa_tree_find_within(in.tree, &point, i % 2 ? distance : nextafter(distance, 0),
                                                 &matches));
        cr_assert_eq(tufa_matches_count(matches), i / 2 + i % 2);
        tufa_matches_destroy(matches);
    }
    free_matches(nearest);
    search_close(&in);
    tufa_context_destroy(context);
}

BACKEND_TEST(tree_query, refuses_bad_input_and_stale_objects)
{
    tufa_context *context = test_context(backend);
    search in;
    search_open(&in, context, (cloud_spec){UNIFORM, .count = 100}, 0);
    tufa_matches *matches, *refused;
    ASSERT_FAILS(context, tufa_tree_find_within(in.tree, nullptr, -1, &refused), TUFA_INVALID, "radius");
    ASSERT_FAILS(context, tufa_tree_find_within(in.tree, nullptr, NAN, &refused), TUFA_INVALID, "radius");
    ASSERT_FAILS(context, tufa_tree_find_nearest(in.tree, nullptr, 0, &refused), TUFA_INVALID, "1 to 256");
    ASSERT_FAILS(context, tufa_tree_find_nearest(in.tree, nullptr, 257, &refused), TUFA_INVALID, "1 to 256");
    ASSERT_FAILS(context, tufa_tree_find_nearest(in.tree, &(tufa_query_points){.count = 1}, 1, &refused),
                 TUFA_INVALID, "NULL");
    ASSERT_FAILS(context,
                 tufa_tree_find_nearest(in.tree, &(tufa_query_points){in.packed, .count = -1}, 1, &refused),
                 TUFA_INVALID, "-1");
    in.packed[3 * 11 + 1] = NAN;
    in.packed[3 * 30] = INFINITY;
    ASSERT_FAILS(
        context,
        tufa_tree_find_within(in.tree, &(tufa_query_points){in.packed, .count = POINTS}, 1, &refused),
        TUFA_INVALID, "point 11");
    cr_assert_null(refused);

    ASSERT_OK(context, tufa_tree_find_nearest(in.tree, nullptr, 3, &matches));
    ASSERT_OK(context, tufa_particles_sort(in.set.particles));
    ASSERT_FAILS(context, tufa_tree_find_nearest(in.tree, nullptr, 3, &refused), TUFA_INVALID,
                 "since the tree");
    tufa_match_arrays arrays;
    int64_t last;
    ASSERT_OK(context, tufa_matches_access(matches, &arrays));
    ASSERT_OK(context, tufa_memory_copy(context, &last, arrays.starts + 100, sizeof last));
    cr_assert_eq(last, 300);
    ASSERT_OK(context, tufa_particles_add(in.set.particles, 1));
    ASSERT_OK(context, tufa_particles_remove(in.set.particles, (int64_t[]){0}, 1));
    search_close(&in);
    ASSERT_FAILS(context, tufa_matches_read(matches, &(tufa_match_arrays){}), TUFA_INVALID,
                 "since the query");
    tufa_matches_destroy(matches);
    cr_assert_eq(tufa_memory_query(context, tufa_context_space(context)).total.in_use, 0);
    tufa_context_destroy(context);
}
