/* What a tree says of itself, against plain loops over each node's particles. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tree/cloud.h"

enum {
    SPATIAL_LEVELS = 52, /* below which a tree is split by count */
};

typedef struct {
    const cloud *set;
    tufa_tree *tree;
    int count;
    tufa_tree_node *nodes;
    int32_t *order;
} reading;

static reading read_tree(const cloud *set, int leaf_size)
{
    reading read = {.set = set};
    ASSERT_OK(set->context, tufa_tree_create(set->particles, &(tufa_tree_options){leaf_size}, &read.tree));
    read.count = (int)tufa_tree_node_count(read.tree);
    read.nodes = test_allocate(read.count + 1, sizeof *read.nodes);
    read.order = test_allocate(set->count + 1, sizeof *read.order);
    ASSERT_OK(set->context, tufa_tree_read_nodes(read.tree, read.nodes));
    ASSERT_OK(set->context, tufa_tree_read_order(read.tree, read.order));
    return read;
}

static void drop_reading(reading *read)
{
    tufa_tree_destroy(read->tree);
    free(read->nodes);
    free(read->order);
}

static void assert_permutation(const reading *read)
{
    bool *seen = test_allocate(read->set->count + 1, sizeof *seen);
    for (int i = 0; i < read->set->count; i++) {
        const int32_t place = read->order[i];
        REQUIRE(place >= 0 && place < read->set->count && !seen[place], "entry %d is %d", i, place);
        seen[place] = true;
    }
    free(seen);
}

static void assert_children_tile_parents(const reading *read, int leaf_size)
{
    int *levels = test_allocate(read->count + 1, sizeof *levels);
    int deepest = -1;
    cr_assert_eq(read->nodes[0].count, read->set->count);
    for (int n = 0; n < read->count; n++) {
        const tufa_tree_node *node = &read->nodes[n];
        REQUIRE((levels[n] > 0) == (n > 0) && levels[n] >= deepest, "node %d has no parent, or is late", n);
        REQUIRE(node->count > 0 && (node->child_count == 0) == (node->count <= leaf_size) &&
                    node->child_count != 1 && node->child_count <= 8,
                "node %d has %d particles and %d children", n, node->count, node->child_count);
        deepest = levels[n];
        int32_t start = node->start;
        for (int child = node->first_child; child < node->first_child + node->child_count; child++) {
            REQUIRE(child > n && child < read->count && !levels[child] && read->nodes[child].start == start,
                    "child %d of node %d", child, n);
            levels[child] = levels[n] + 1;
            start += read->nodes[child].count;
        }
        REQUIRE(!node->child_count || start == node->start + node->count, "the children of node %d", n);
    }
    cr_assert_eq(tufa_tree_levels(read->tree), deepest + 1);
    free(levels);
}

static void assert_node_sums(const reading *read, const tufa_tree_node *node)
{
    const cloud *set = read->set;
    double lo[3] = {INFINITY, INFINITY, INFINITY}, hi[3] = {-INFINITY, -INFINITY, -INFINITY};
    double weight = 0, moment[3] = {}, farthest = 0;
    for (const int32_t *place = read->order + node->start; place < read->order + node->start + node->count;
         place++) {
        weight += set->mass[*place][0];
        farthest = fmax(farthest, distance_between(set->at[*place], node->center));
        for (int axis = 0; axis < 3; axis++) {
            lo[axis] = fmin(lo[axis], set->at[*place][axis]);
            hi[axis] = fmax(hi[axis], set->at[*place][axis]);
            moment[axis] += set->mass[*place][0] * (set->at[*place][axis] - node->center[axis]);
        }
    }
    const double diagonal = distance_between(lo, hi);
    const double slack = 1e-13 * diagonal + 1e-14 * distance_between(node->center, (double[3]){0});
    REQUIRE(distance_between(lo, node->lo) == 0 && distance_between(hi, node->hi) == 0, "a box is not tight");
    REQUIRE(fabs(node->weight - weight) <= 1e-12 * weight, "a weight of %g for %g", node->weight, weight);
    REQUIRE(farthest <= node->radius + slack && node->radius <= diagonal + slack, "a radius of %g for %g",
            node->radius, farthest);
    for (int axis = 0; axis < 3; axis++) {
        const double miss =
            weight > 0 ? moment[axis] / weight : (lo[axis] + hi[axis]) / 2 - node->center[axis];
        REQUIRE(fabs(miss) <= slack, "a centre is %g off", miss);
    }
}

/* Were they to overlap, walks would slow down, and yet give the right answers. */
static void assert_siblings_lie_apart(const reading *read, const tufa_tree_node *node)
{
    const tufa_tree_node *children = read->nodes + node->first_child;
    for (int a = 0; a < node->child_count; a++)
        for (int b = 0; b < a; b++) {
            bool apart = false;
            for (int axis = 0; axis < read->set->dims; axis++)
                apart |= children[a].lo[axis] >= children[b].hi[axis] ||
                         children[b].lo[axis] >= children[a].hi[axis];
            REQUIRE(apart, "children overlap: %dD, %d of %d particles, within %g", read->set->dims,
                    node->count, read->set->count, node->radius);
        }
}

static void assert_sound(tufa_context *context, cloud_spec spec, int leaf_size)
{
    cloud set = cloud_create(context, spec);
    reading read = read_tree(&set, leaf_size);
    assert_permutation(&read);
    assert_children_tile_parents(&read, leaf_size ? leaf_size : 32);
    for (int n = 0; n < read.count; n++) {
        assert_node_sums(&read, &read.nodes[n]);
        if (tufa_tree_levels(read.tree) <= SPATIAL_LEVELS)
            assert_siblings_lie_apart(&read, &read.nodes[n]);
    }
    drop_reading(&read);
    cloud_destroy(&set);
}

BACKEND_TEST(tree, is_sound_for_every_shape_dimension_and_leaf_size)
{
    tufa_context *context = test_context(backend);
    const int leaf_sizes[] = {0, 1, 5, TUFA_MAX_LEAF_SIZE}, small_counts[] = {0, 1, 2, 32, 33, 257};
    uint64_t random = 5;
    for (cloud_shape shape = 0; shape < SHAPE_COUNT; shape++)
        for (int dims = 1; dims <= 3; dims++)
            for (int i = 0; i < COUNT_OF(leaf_sizes); i++) {
                const uint64_t bits = random_bits(&random);
                assert_sound(context,
                             (cloud_spec){shape, 700 + bits % 2000, dims, bits >> 20 & 1, (bits >> 24) % 3,
                                          .sorted = bits >> 21 & 1},
                             leaf_sizes[i]);
            }
    for (int i = 0; i < COUNT_OF(small_counts); i++)
        assert_sound(context, (cloud_spec){UNIFORM, .count = small_counts[i]}, 0);
    assert_sound(context, (cloud_spec){ONE_POINT, .count = 10000}, 0);
    assert_sound(context, (cloud_spec){PLUMMER, .count = 70001}, 0);
    tufa_context_destroy(context);
}

static double monomial(const double x[3], const int powers[3], int derived)
{
    double value = derived < 0 ? 1 : powers[derived];
    for (int axis = 0; axis < 3; axis++)
        for (int power = axis == derived; power < powers[axis]; power++)
            value *= x[axis];
    return value;
}

static void assert_moment(const reading *read, const tufa_tree_node *node, tufa_attribute source,
                          const int powers[3], double found)
{
    const cloud *set = read->set;
    double sum = 0;
    for (const int32_t *place = read->order + node->start; place < read->order + node->start + node->count;
         place++) {
        const double *at = set->at[*place];
        const double x[3] = {at[0] - node->center[0], at[1] - node->center[1], at[2] - node->center[2]};
        if (source == TUFA_MASS)
            sum += set->mass[*place][0] * monomial(x, powers, -1);
        for (int axis = 0; axis < 3 && source == TUFA_DIPOLE; axis++)
            sum += set->dipole[*place][axis] * monomial(x, powers, axis);
    }
    const int degree = powers[0] + powers[1] + powers[2] - (source == TUFA_DIPOLE);
    const double size = node->count * pow(node->radius, fmax(degree, 0));
    REQUIRE(fabs(found - sum) <= 1e-10 * size, "moment %d %d %d is %g, not %g", powers[0], powers[1],
            powers[2], found, sum);
}

static void assert_moments(const reading *read, tufa_attribute source, int order)
{
    const int count = tufa_moment_count(order);
    double *moments = test_allocate(read->count * count, sizeof *moments);
    ASSERT_OK(read->set->context, tufa_tree_read_moments(read->tree, source, order, moments));
    for (int n = 0; n < read->count; n++)
        for (int a = 0; a <= order; a++)
            for (int b = 0; a + b <= order; b++)
                for (int c = 0; a + b + c <= order; c++)
                    assert_moment(read, &read->nodes[n], source, (int[]){a, b, c},
                                  moments[n * count + tufa_moment_index(a, b, c)]);
    free(moments);
}

BACKEND_TEST(tree, moments_equal_plain_sums)
{
    tufa_context *context = test_context(backend);
    for (int dims = 1; dims <= 3; dims++) {
        cloud set = cloud_create(context, (cloud_spec){TWO_CLUSTERS, 900, dims, dims % 2, .sorted = true});
        reading read = read_tree(&set, 6);
        for (int order = 0; order <= TUFA_MAX_MOMENT_ORDER; order++) {
            assert_moments(&read, TUFA_MASS, order);
            assert_moments(&read, TUFA_DIPOLE, order);
        }
        double unused;
        ASSERT_FAILS(context,
                     tufa_tree_read_moments(read.tree, TUFA_MASS, TUFA_MAX_MOMENT_ORDER + 1, &unused),
                     TUFA_INVALID, "order");
        ASSERT_FAILS(context, tufa_tree_read_moments(read.tree, TUFA_VELOCITY, 0, &unused), TUFA_INVALID, "");
        drop_reading(&read);
        cloud_destroy(&set);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(tree, refuses_bad_input_and_names_the_particle)
{
    tufa_context *context = test_context(backend);
    cloud set = cloud_create(context, (cloud_spec){UNIFORM, 300, .sorted = true});
    tufa_tree *tree;
    ASSERT_FAILS(context, tufa_tree_create(set.particles, &(tufa_tree_options){-1}, &tree), TUFA_INVALID,
                 "leaf");
    ASSERT_FAILS(context, tufa_tree_create(set.particles, &(tufa_tree_options){65}, &tree), TUFA_INVALID,
                 "leaf");

    const double bad[] = {NAN, INFINITY, -INFINITY, -1};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        cloud_set(&set, TUFA_MASS, 123, &bad[i]);
        ASSERT_FAILS(context, tufa_tree_create(set.particles, nullptr, &tree), TUFA_INVALID, "particle 123");
        cloud_set(&set, TUFA_MASS, 123, set.mass[123]);
    }
    for (int i = 0; i < 3; i++) {
        cloud_set(&set, TUFA_POSITION, 217, (double[]){0, bad[i], 0});
        ASSERT_FAILS(context, tufa_tree_create(set.particles, nullptr, &tree), TUFA_INVALID, "particle 217");
        cr_assert_null(tree);
    }
    cloud_set(&set, TUFA_POSITION, 217, set.at[217]);

    reading read = read_tree(&set, 0);
    ASSERT_OK(context, tufa_particles_remove(set.particles, (int64_t[]){4}, 1));
    ASSERT_FAILS(context, tufa_tree_read_order(read.tree, read.order), TUFA_INVALID, "since the tree");
    drop_reading(&read);
    cloud_destroy(&set);
    tufa_context_destroy(context);
}
