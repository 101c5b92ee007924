/* The velocity sets of lattice models, for host code and for callbacks. */
#ifndef TUFA_VELOCITIES_H
#define TUFA_VELOCITIES_H

#include <tufa/base.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_DIRECTIONS = 27,
};

/* Direction 0 rests, and directions 2k - 1 and 2k are opposite. */
typedef struct {
    int dims, count;
    struct {
        int velocity[3]; /* -1, 0 or 1 along each axis */
        double weight;
    } directions[TUFA_MAX_DIRECTIONS];
} tufa_velocity_set;

/* The direction that points the other way. */
TUFA_INLINE int tufa_opposite(int direction)
{
    return direction ? ((direction - 1) ^ 1) + 1 : 0;
}

/* Initialisers. A callback that reads a `static const` set has its numbers folded in. */
// clang-format off
#define TUFA_PAIR(x, y, z, weight) {{x, y, z}, weight}, {{-(x), -(y), -(z)}, weight}
#define TUFA_AXES_(w) TUFA_PAIR(1, 0, 0, w), TUFA_PAIR(0, 1, 0, w), TUFA_PAIR(0, 0, 1, w)
#define TUFA_EDGES_(w) TUFA_PAIR(1, 1, 0, w), TUFA_PAIR(1, -1, 0, w), TUFA_PAIR(1, 0, 1, w), \
                       TUFA_PAIR(1, 0, -1, w), TUFA_PAIR(0, 1, 1, w), TUFA_PAIR(0, 1, -1, w)
#define TUFA_CORNERS_(w) TUFA_PAIR(1, 1, 1, w), TUFA_PAIR(1, 1, -1, w), TUFA_PAIR(1, -1, 1, w), \
                         TUFA_PAIR(1, -1, -1, w)

#define TUFA_D2Q9 {2, 9, {{{0, 0, 0}, 4.0 / 9}, TUFA_PAIR(1, 0, 0, 1.0 / 9), TUFA_PAIR(0, 1, 0, 1.0 / 9), \
                          TUFA_PAIR(1, 1, 0, 1.0 / 36), TUFA_PAIR(1, -1, 0, 1.0 / 36)}}
#define TUFA_D3Q19 {3, 19, {{{0, 0, 0}, 1.0 / 3}, TUFA_AXES_(1.0 / 18), TUFA_EDGES_(1.0 / 36)}}
#define TUFA_D3Q27 {3, 27, {{{0, 0, 0}, 8.0 / 27}, TUFA_AXES_(2.0 / 27), TUFA_EDGES_(1.0 / 54), \
                            TUFA_CORNERS_(1.0 / 216)}}
// clang-format on

/* The same sets, for host code. */
extern const tufa_velocity_set tufa_d2q9, tufa_d3q19, tufa_d3q27;

TUFA_END_DECLS

#endif
