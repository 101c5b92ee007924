/* One pass of a sweep over a grid, as every engine's inner code sees it. The GPU's run-time compiler reads
 * this file too, so it uses public headers only. */
#ifndef TF_PASS_H
#define TF_PASS_H

#include <tufa/kernel/engine.h>
#include <tufa/topology.h>

/* How a pass can fail. Its outcome is the smallest TF_FAILURE_COUNT * (pass index) + failure so far. */
typedef enum {
    TF_BROKE_DECLARATION,
    TF_WROTE_NONFINITE,
    TF_FAILURE_COUNT,
} tf_failure;

#define TF_NO_FAILURE (~0ULL)

/* What missing cells read as. */
typedef struct {
    const void *rules;     /* a tufa_rule_ for each code and component */
    int32_t face_codes[6]; /* TUFA_CODE_PLAIN_ for a periodic face, or one with the rule of inactive cells */
    uint32_t regions[8];   /* a bit for each label that has a condition */
    const uint8_t *labels; /* NULL if none has */
} tf_boundaries;

typedef struct {
    tufa_topology topology;
    tf_boundaries boundaries;
    int64_t first_step;
    int steps;
    int index;                   /* within its batch */
    unsigned long long *outcome; /* passes after a failed one change nothing, so that it can be taken back */
    double *partials;       /* each block's part of each reduction in turn; NULL if they are not wanted */
    tufa_appender appender; /* for a stencil that inserts */
} tf_pass;

/* The coordinate that a callback sees. Cells past a face get the nearest, so that it can index a table. */
TUFA_INLINE int32_t tf_coordinate_in_box(const tufa_topology *topology, int axis, int32_t at)
{
    const int32_t lo = topology->box.lo[axis], hi = topology->box.hi[axis];
    const int32_t wrapped = tufa_topology_wrap(topology, axis, at);
    return wrapped < lo ? lo : wrapped < hi ? wrapped : hi - 1;
}

/* The code of a cell that is not stored. */
TUFA_INLINE int tf_absent_code(const tf_pass *pass, int32_t x, int32_t y, int32_t z)
{
    const tufa_box *box = &pass->topology.box;
    const int32_t *codes = pass->boundaries.face_codes;
    const int32_t at[3] = {x, y, z};
    for (int axis = 0; axis < 3; axis++)
        if (!pass->topology.periodic[axis] && (at[axis] < box->lo[axis] || at[axis] >= box->hi[axis]))
            return at[axis] < box->lo[axis] ? codes[2 * axis] : codes[2 * axis + 1];
    return TUFA_CODE_PLAIN_;
}

/* Whether any cell of a box lies past a face that has a rule of its own. */
TUFA_INLINE bool tf_reaches_special_face(const tf_pass *pass, const tufa_box *box)
{
    const int32_t *codes = pass->boundaries.face_codes;
    bool reaches = false;
    for (int axis = 0; axis < 3; axis++, codes += 2)
        reaches |= (codes[0] && box->lo[axis] < pass->topology.box.lo[axis]) ||
                   (codes[1] && box->hi[axis] > pass->topology.box.hi[axis]);
    return reaches;
}

/* The code of the stored cell in a slot if it lies in a region, and otherwise 0. */
TUFA_INLINE int tf_region_code(const tf_boundaries *boundaries, int64_t slot)
{
    const int label = boundaries->labels[slot];
    return boundaries->regions[label / 32] >> label % 32 & 1 ? TUFA_CODE_REGION_ + label : 0;
}

#endif
