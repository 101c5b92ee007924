/* Generated particles. A scene gives the same particles on every back end and at any thread count. */
#ifndef TUFA_SCENE_H
#define TUFA_SCENE_H

#include <tufa/particles.h>

TUFA_BEGIN_DECLS

typedef enum {
    /* A Plummer sphere in equilibrium, with G = M = a = 1, out to radius 100. It is 3D, and its centre of
     * mass rests at the origin. Of the members below it heeds only `seed` and `dipoles`. */
    TUFA_PLUMMER,
    /* These fill the cube from the origin to `box`. A lattice has the fewest cells along an edge that hold
     * the count, and the sites left over are spread evenly. */
    TUFA_UNIFORM_CUBE,
    TUFA_SIMPLE_CUBIC,
    TUFA_FACE_CENTERED_CUBIC,
} tufa_arrangement;

/* Zero in any member selects its default. */
typedef struct {
    tufa_arrangement arrangement;
    uint64_t seed;
    double box;         /* the cube's edge; by default it follows from the density */
    double density;     /* in place of `box`: particles in a unit volume, by default 1 */
    double jitter;      /* the most that a particle leaves its site along an axis, in cell edges */
    double mass;        /* of each particle; by default 1 */
    double temperature; /* Maxwell's velocities, with no momentum and an energy of dims (count - 1) T / 2 */
    bool dipoles;       /* of unit length, in random directions */
} tufa_scene;

/* The standard Lennard-Jones melt: face-centred cubic, at density 0.8442 and temperature 1.44. */
tufa_scene tufa_scene_melt(void);

/* The edge of the cube that this many particles would fill. */
double tufa_scene_box(const tufa_scene *scene, int dims, int64_t count);

/* Sets every particle's position, and whichever of velocity, mass and dipole the scene gives. The others keep
 * their values. */
tufa_status tufa_particles_generate(tufa_particles *particles, const tufa_scene *scene);

TUFA_END_DECLS

#endif
