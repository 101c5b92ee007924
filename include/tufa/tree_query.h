/* Radius and k-nearest queries on a tree, in open space. They see the positions that the tree was built from,
 * measure in double, and are refused once particles have been added, removed or sorted. */
#ifndef TUFA_TREE_QUERY_H
#define TUFA_TREE_QUERY_H

#include <tufa/tree.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_NEAREST = 256,
};

/* A batch of points to search around. Where a call takes NULL in its place, it searches around each particle,
 * by place, and leaves that particle itself out. */
typedef struct {
    const double *at; /* each point's coordinates together, as many as the set has dimensions */
    int64_t count;    /* up to TUFA_MAX_PARTICLES */
    tufa_space space;
} tufa_query_points;

/* What a query found: a row of particles for each point. */
typedef struct tufa_matches tufa_matches;

/* Finds the particles at a distance of at most `radius`. Each row is in the tree's sorted order. */
tufa_status tufa_tree_find_within(const tufa_tree *tree, const tufa_query_points *points, double radius,
                                  tufa_matches **matches);

/* Finds the k nearest particles, or all if there are fewer, so all rows are equally long. Each row ascends by
 * distance; among equal distances, the particle that is earlier in the tree's sorted order comes first. */
tufa_status tufa_tree_find_nearest(const tufa_tree *tree, const tufa_query_points *points, int k,
                                   tufa_matches **matches);

void tufa_matches_destroy(tufa_matches *matches);

/* The number of entries in all rows. */
int64_t tufa_matches_count(const tufa_matches *matches);

/* Row r has the entries from starts[r] up to starts[r + 1], so there is one more start than there are rows.
 */
typedef struct {
    int64_t *starts;
    int32_t *places;
    double *distances;
} tufa_match_arrays;

/* Copies to the host arrays that are not NULL, or points to all three in the context's space. Matches outlast
 * their tree and a sort, but these two are refused once particles have been added or removed. */
tufa_status tufa_matches_read(const tufa_matches *matches, const tufa_match_arrays *arrays);
tufa_status tufa_matches_access(const tufa_matches *matches, tufa_match_arrays *arrays);

TUFA_END_DECLS

#endif
