/* Particles in a domain, and checks of each kind of list against a plain loop over all pairs. */
#ifndef TESTS_NEIGHBORS_CLOUD_H
#define TESTS_NEIGHBORS_CLOUD_H

#include "../support.h"
#include "loops.h"

enum {
    MOST_IN_CLOUD = 1200,
};

typedef struct {
    tufa_context *context;
    int dims, count;
    tufa_type type;
    tufa_domain domain;
    double cutoff;
    double slack; /* the error allowed in a distance */
    double x[MOST_IN_CLOUD][3];
    tufa_particles *particles;
} cloud;

/* Makes up a box, a cutoff and positions, which lie in and around the box. */
void cloud_invent(cloud *c, tufa_context *context, uint64_t *seed);

/* Rounds the positions to the cloud's type and writes them to its set, which the first call creates. */
void cloud_write(cloud *c);

/* Whether some pair is so near the cutoff that rounding decides. */
bool cloud_is_ambiguous(const cloud *c);

/* These end the test unless the list holds just what the plain loop finds. */
void assert_cell_list(const cloud *c, const tufa_cell_list *list);
void assert_verlet_list(const cloud *c, const tufa_verlet_list *list);

/* Writes the cloud, checks all three kinds of list and destroys the set. Returns the number of pairs. */
int64_t assert_all_lists(cloud *c);

int64_t count_pairs(tufa_particles *particles, const tufa_domain *domain, double cutoff);

size_t list_bytes(tufa_context *context);

#endif
