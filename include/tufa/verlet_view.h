/* The points that neighbour lists keep, and a Verlet list as loops and kernels read it. */
#ifndef TUFA_VERLET_VIEW_H
#define TUFA_VERLET_VIEW_H

#include <tufa/base.h>

/* Lists keep their own copy of the positions, cell by cell; a particle's *index* is its position in that
 * order. Unused axes hold 0. Along periodic axes a point is the particle's image nearest to 0, since moving
 * a number towards 0 costs it no digits. */
typedef struct __attribute__((aligned(16))) {
    float x[3];
    int32_t slot;
} tufa_point_f32;

typedef struct __attribute__((aligned(16))) {
    double x[3];
    int64_t slot;
} tufa_point_f64;

enum {
    /* Image 0 is the point itself. Digit a of the others, in base 3, adds edge a if 1, and subtracts it if 2.
     */
    TUFA_IMAGES = 27,
    TUFA_VERLET_INDEX_BITS = 27,
    TUFA_MAX_VERLET_PARTICLES = 1 << TUFA_VERLET_INDEX_BITS,
};

typedef struct {
    int32_t index, slot;
    double offset[3]; /* from the centre to the neighbour's nearest image */
    double distance_squared;
} tufa_neighbor_info;

/* All pointers lead into the context's space. */
typedef struct {
    int32_t count;
    bool wide;          /* the two arrays hold tufa_point_f64, not tufa_point_f32 */
    const void *points; /* by index */
    const void *shifts; /* by image: what it adds to a point */
    double cutoff;
} tufa_points;

TUFA_INLINE int32_t tufa_point_slot(const tufa_points *points, int32_t index)
{
    return points->wide ? (int32_t)((const tufa_point_f64 *)points->points)[index].slot
                        : ((const tufa_point_f32 *)points->points)[index].slot;
}

TUFA_INLINE void tufa_point_position(const tufa_points *points, int32_t index, double x[3])
{
    for (int a = 0; a < 3; a++)
        x[a] = points->wide ? ((const tufa_point_f64 *)points->points)[index].x[a]
                            : ((const tufa_point_f32 *)points->points)[index].x[a];
}

/* Subtracting before shifting makes the offset from i to j the exact negative of that from j to i. */
#define TUFA_MEASURE_(real, point)                                                                           \
    const point to = ((const point *)points->points)[index], shift = ((const point *)points->shifts)[image]; \
    real square = 0;                                                                                         \
    for (int a = 0; a < 3; a++) {                                                                            \
        const real d = (to.x[a] - (real)centre[a]) + shift.x[a];                                             \
        neighbor->offset[a] = d;                                                                             \
        square += d * d;                                                                                     \
    }                                                                                                        \
    neighbor->index = index;                                                                                 \
    neighbor->slot = (int32_t)to.slot;                                                                       \
    neighbor->distance_squared = square;                                                                     \
    return square < (real)points->cutoff * (real)points->cutoff

/* Describes an image of a point as seen from a centre, in the set's precision. Returns whether it is nearer
 * than the cutoff. */
TUFA_INLINE bool tufa_point_measure(const tufa_points *points, const double centre[3], int32_t index,
                                    int image, tufa_neighbor_info *neighbor)
{
    if (points->wide) {
        TUFA_MEASURE_(double, tufa_point_f64);
    }
    TUFA_MEASURE_(float, tufa_point_f32);
}

/* Four entries of a row. Each is a neighbour's index, with its image in the bits above. A row's last quad is
 * filled up with the row's own index. */
typedef struct __attribute__((aligned(16))) {
    uint32_t entries[4];
} tufa_verlet_quad;

/* Each particle has a row of all that were within cutoff + skin at the last rebuild, so a pair stands in two
 * rows. Rows are bundled, with their quads interleaved: 32 on the GPU, where a warp reads them at once, and 1
 * on the CPU, where a row is then contiguous. */
typedef struct {
    tufa_points points;
    int bundle_bits;       /* a bundle has 2^bundle_bits rows */
    const int32_t *counts; /* each row's entries */
    const int64_t *starts; /* each bundle's first quad */
    const tufa_verlet_quad *quads;
} tufa_verlet_view;

/* Where a row's first quad is. Its next ones follow 2^bundle_bits apart. */
TUFA_INLINE int64_t tufa_verlet_row(const tufa_verlet_view *view, int32_t index)
{
    return view->starts[index >> view->bundle_bits] + (index & ((1 << view->bundle_bits) - 1));
}

TUFA_INLINE int32_t tufa_entry_index(uint32_t entry)
{
    return (int32_t)(entry & (TUFA_MAX_VERLET_PARTICLES - 1));
}

TUFA_INLINE int tufa_entry_image(uint32_t entry)
{
    return (int)(entry >> TUFA_VERLET_INDEX_BITS);
}

/* Describes entry k of a row, for k below counts[index]. Returns whether it is nearer than the cutoff now. */
TUFA_INLINE bool tufa_verlet_neighbor(const tufa_verlet_view *view, int32_t index, int32_t k,
                                      tufa_neighbor_info *neighbor)
{
    const int64_t quad = tufa_verlet_row(view, index) + ((int64_t)(k / 4) << view->bundle_bits);
    const uint32_t entry = view->quads[quad].entries[k % 4];
    double centre[3];
    tufa_point_position(&view->points, index, centre);
    return tufa_point_measure(&view->points, centre, tufa_entry_index(entry), tufa_entry_image(entry),
                              neighbor);
}

#endif
