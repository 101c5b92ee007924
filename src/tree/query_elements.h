/* Queries: an element for each point walks the tree. Elements take the points along a curve, so
 * that those which run together visit the same nodes. */
#include <math.h>
#include <string.h>

#include <tufa/topology.h>
#include <tufa/tree_query.h>

#include "core/element.h"
#include "core/morton.h"
#include "tree/tree.h"

#define FARTHEST_COORDINATE 1e150 /* whose squares still add up */

enum {
    CURVE_BITS = 13, /* an axis */
    SHORT_LIST = 32, /* the most candidates that an element keeps in its own memory */
};

typedef struct {
    const tf_body *bodies;
    const tufa_tree_node *nodes;
    const tf_links *links;
    const int32_t *order, *places;
    int32_t root; /* TF_NO_NODE in an empty tree */
    int dims;

    const double *points;    /* NULL: the bodies */
    double corner[3], scale; /* from a point to its cell on the curve */
    uint64_t *keys;
    int32_t *rows;    /* by element */
    int64_t *bad_row; /* counted from the end, so that the first is the greatest */
    int64_t row_count;

    double reach; /* the radius, squared */
    int k;        /* no more than there are */
    tufa_match_arrays found;
} query_args;

typedef struct {
    double at[3];
    int32_t row, self; /* the body to leave out, or -1 */
} query_point;

TF_ELEMENT(key_query_point, query_args)
{
    uint64_t key = 0;
    for (int axis = 0; axis < args->dims; axis++) {
        const double x = args->points[i * args->dims + axis];
        if (!(fabs(x) <= FARTHEST_COORDINATE))
            tf_atomic_max(args->bad_row, args->row_count - i);
        const double cell = (x - args->corner[axis]) * args->scale, last = (1 << CURVE_BITS) - 1;
        key |= tf_spread_bits((uint64_t)(cell > 0 ? TF_MIN(cell, last) : 0), args->dims) << axis;
    }
    args->keys[i] = key;
    args->rows[i] = (int32_t)i;
}

TF_INLINE int32_t place_of_body(const query_args *args, int64_t body)
{
    return args->places[args->order[body]];
}

TF_INLINE query_point point_of(const query_args *args, int64_t i)
{
    query_point point = {
        {0, 0, 0}, args->points ? args->rows[i] : place_of_body(args, i), args->points ? -1 : (int32_t)i};
    for (int axis = 0; axis < 3; axis++)
        if (axis < args->dims)
            point.at[axis] = args->points ? args->points[(int64_t)point.row * args->dims + axis]
                                          : args->bodies[i].at[axis];
    return point;
}

/* These two round alike, so a box is never further than a body in it. */
TF_INLINE double square_to_body(const query_point *point, const tf_body *body)
{
    const double x = body->at[0] - point->at[0], y = body->at[1] - point->at[1],
                 z = body->at[2] - point->at[2];
    return x * x + y * y + z * z;
}

TF_INLINE double square_to_box(const query_point *point, const tufa_tree_node *node)
{
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double below = node->lo[axis] - point->at[axis], above = point->at[axis] - node->hi[axis];
        const double beyond = TF_MAX(below, above), gap = (beyond + fabs(beyond)) / 2;
        square += gap * gap;
    }
    return square;
}

/* A bit for each of a leaf's bodies within reach. Testing them all first spares a branch for each. */
TF_INLINE uint64_t bodies_within(const query_args *args, const query_point *point, const tufa_tree_node *leaf,
                                 double reach)
{
    const tf_body *bodies = args->bodies + leaf->start;
    uint64_t hits = 0;
    for (int index = leaf->count - 1; index >= 0; index--)
        hits = 2 * hits + (square_to_body(point, &bodies[index]) <= reach);
    const uint32_t own = (uint32_t)(point->self - leaf->start);
    return own < (uint32_t)leaf->count ? hits & ~((uint64_t)1 << own) : hits;
}

/* The first leaf within reach, from a node on in depth-first order. */
TF_INLINE int32_t next_leaf(const query_args *args, const query_point *point, int32_t at)
{
    while (at != TF_NO_NODE) {
        const tufa_tree_node *node = &args->nodes[at];
        if (square_to_box(point, node) > args->reach)
            at = args->links[at].next;
        else if (node->child_count)
            at = node->first_child;
        else
            break;
    }
    return at;
}

TF_ELEMENT(count_matches_within, query_args)
{
    const query_point point = point_of(args, i);
    int64_t count = 0;
    for (int32_t leaf = next_leaf(args, &point, args->root); leaf != TF_NO_NODE;
         leaf = next_leaf(args, &point, args->links[leaf].next))
        count += tufa_popcount(bodies_within(args, &point, &args->nodes[leaf], args->reach));
    args->found.starts[point.row] = count;
}

TF_ELEMENT(list_matches_within, query_args)
{
    const query_point point = point_of(args, i);
    int64_t entry = args->found.starts[point.row];
    for (int32_t leaf = next_leaf(args, &point, args->root); leaf != TF_NO_NODE;
         leaf = next_leaf(args, &point, args->links[leaf].next)) {
        const tufa_tree_node *node = &args->nodes[leaf];
        for (uint64_t hits = bodies_within(args, &point, node, args->reach); hits;
             hits &= hits - 1, entry++) {
            const int32_t body = node->start + tf_lowest_bit(hits);
            args->found.places[entry] = place_of_body(args, body);
            args->found.distances[entry] = sqrt(square_to_body(&point, &args->bodies[body]));
        }
    }
}

/* The nearest bodies so far, ascending by squared distance and then by body. */
typedef struct {
    double *squares;
    int32_t *bodies;
    int count;
    double reach; /* the last entry, once the list is full */
    int32_t last;
} shortlist;

TF_INLINE void shortlist_offer(shortlist *list, int k, double square, int32_t body)
{
    if (square > list->reach || (square == list->reach && body > list->last))
        return;
    list->count += list->count < k;
    int at = list->count - 1;
    for (; at > 0 && list->squares[at - 1] >= square; at--) {
        if (list->squares[at - 1] == square && list->bodies[at - 1] < body)
            break;
        list->squares[at] = list->squares[at - 1];
        list->bodies[at] = list->bodies[at - 1];
    }
    list->squares[at] = square;
    list->bodies[at] = body;
    if (list->count == k) {
        list->reach = list->squares[k - 1];
        list->last = list->bodies[k - 1];
    }
}

TF_INLINE void shortlist_leaf(const query_args *args, const query_point *point, const tufa_tree_node *leaf,
                              shortlist *list)
{
    for (uint64_t hits = bodies_within(args, point, leaf, list->reach); hits; hits &= hits - 1) {
        const int32_t body = leaf->start + tf_lowest_bit(hits);
        shortlist_offer(list, args->k, square_to_body(point, &args->bodies[body]), body);
    }
}

/* Squares are ordered as their bits are, and integers are compared without branches. */
TF_INLINE int64_t bits_of_square(double square)
{
    int64_t bits;
    memcpy(&bits, &square, sizeof bits);
    return bits;
}

/* For each level of a walk: the children yet to be entered, and the bits of a square that none is within. */
typedef struct {
    uint8_t children[TUFA_MAX_TREE_LEVELS];
    int64_t least[TUFA_MAX_TREE_LEVELS];
} agenda;

/* Takes the nearest child off a level's agenda, or returns -1. Those out of reach leave it too, and so do
 * those that could only lose a tie, so that a crowd at one point is not searched through. */
TF_INLINE int take_nearest_child(const query_point *point, const tufa_tree_node *children,
                                 const shortlist *list, agenda *ahead, int level)
{
    const int64_t reach = bits_of_square(list->reach), number_bits = 7;
    int64_t least = INT64_MAX, second = INT64_MAX; /* with the child's number in the last bits */
    uint32_t left = 0;
    for (uint32_t bits = ahead->children[level]; bits; bits &= bits - 1) {
        const int child = tf_lowest_bit(bits);
        const int64_t square = bits_of_square(square_to_box(point, &children[child]));
        const int64_t key = (square & ~number_bits) | child, loser = TF_MAX(key, least);
        left |= (uint32_t)(square < reach + (children[child].start < list->last)) << child;
        second = TF_MIN(loser, second);
        least = TF_MIN(key, least);
    }
    const int nearest = (int)(least & number_bits);
    ahead->children[level] = (uint8_t)(left & ~(1U << nearest));
    ahead->least[level] = second & ~number_bits;
    return left ? nearest : -1;
}

/* Goes depth first and to the nearest child first, so that the first leaf gives a good bound. */
TF_INLINE void find_nearest(const query_args *args, const query_point *point, shortlist *list)
{
    agenda ahead;
    int32_t parent = TF_NO_NODE;
    int level = -1;
    for (int32_t entered = args->root; entered != TF_NO_NODE;) {
        const tufa_tree_node *node = &args->nodes[entered];
        if (node->child_count) {
            parent = entered;
            level++;
            ahead.children[level] = (uint8_t)((1U << node->child_count) - 1);
            ahead.least[level] = 0;
        } else {
            shortlist_leaf(args, point, node, list);
        }
        for (entered = TF_NO_NODE; level >= 0; level--, parent = args->links[parent].parent) {
            if (!ahead.children[level] || ahead.least[level] > bits_of_square(list->reach))
                continue;
            const int32_t first = args->links[parent].first_child;
            const int child = take_nearest_child(point, &args->nodes[first], list, &ahead, level);
            if (child >= 0) {
                entered = first + child;
                break;
            }
        }
    }
}

TF_ELEMENT(list_nearest_matches, query_args)
{
    const query_point point = point_of(args, i);
    const int64_t start = (int64_t)point.row * args->k;
    double own_squares[SHORT_LIST], *distances = args->found.distances + start;
    int32_t own_bodies[SHORT_LIST], *places = args->found.places + start;
    const bool is_short = args->k <= SHORT_LIST;
    shortlist list = {is_short ? own_squares : distances, is_short ? own_bodies : places, 0, INFINITY,
                      INT32_MAX};
    find_nearest(args, &point, &list);
    for (int entry = 0; entry < list.count; entry++) {
        places[entry] = place_of_body(args, list.bodies[entry]);
        distances[entry] = sqrt(list.squares[entry]);
    }
}

TF_ELEMENT(start_equal_rows, query_args)
{
    args->found.starts[i] = i * args->k;
}
