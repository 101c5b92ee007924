/* A lattice as dense arrays, stepped with two copies: the answer that the library must reach in place. */
#ifndef TESTS_LATTICE_PLAIN_H
#define TESTS_LATTICE_PLAIN_H

#include "lattice/models.h"
#include "scene.h"

enum {
    MOST_PLAIN_BOUNDARIES = 12,
};

/* Labels, which every plain lattice has. They matter only where a boundary names them. */
enum {
    LABEL_BRICK = 1,  /* a box in the middle */
    LABEL_GRIT = 7,   /* single cells */
    LABEL_DUST = 255, /* more of them */
};

typedef struct {
    const tufa_velocity_set *velocities;
    const tufa_pointwise *collision, *rule;
} lattice_model;

extern const lattice_model model_d1q3, model_d2q5, model_d2q9, model_d3q7, model_d3q19, model_d3q27;

typedef struct {
    const lattice_model *model;
    tufa_type type;
    tufa_type coefficient_types[2];
    bool with_rule;
    int boundary_count;
    tufa_lattice_boundary boundaries[MOST_PLAIN_BOUNDARIES];
} lattice_spec;

/* Where the population that leaves a cell in one direction goes. */
typedef struct {
    int64_t cell;
    int direction, boundary;
} plain_route;

/* Arrays cover the scene, one component after another. */
typedef struct {
    lattice_spec spec;
    scene scene;
    double *populations, *coefficients, *labels;
    int64_t step;
    tufa_exchange exchanges[MOST_PLAIN_BOUNDARIES];
} plain_lattice;

extern const stir_params stirring;

/* Has seeded random populations, coefficients and labels. */
plain_lattice plain_lattice_make(const lattice_spec *spec, const scene_spec *scene);
void plain_lattice_free(plain_lattice *plain);
void plain_lattice_run(plain_lattice *plain, int64_t steps);

/* The value that a type holds in the place of this one. */
double rounded_to(tufa_type type, double value);

/* A tufa_lattice_options.link_value that differs from link to link. */
double plain_link_value(const tufa_link *link, void *user);

/* These three are in routes.c. */
bool plain_is_stepped(const plain_lattice *plain, tufa_point cell);
plain_route plain_route_of(const plain_lattice *plain, tufa_point cell, int direction);
int64_t plain_link_count(const plain_lattice *plain, int boundary);

#endif
