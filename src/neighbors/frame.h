/* A domain's geometry, and the grid of cells that is laid over it. */
#ifndef TF_FRAME_H
#define TF_FRAME_H

#include <tufa/cell_view.h>

#include "particles/particles.h"

TUFA_BEGIN_DECLS

typedef struct {
    int dims;
    bool periodic[3];
    double edges[3][3];   /* 0 for an open axis */
    double normals[3][3]; /* of each axis's faces. An open axis is at right angles to the others */
    double widths[3];     /* between a periodic axis's faces */
    double lo[3], hi[3];  /* where the particles lie along an open axis's normal */
} tf_frame;

/* Checks a domain, which may be NULL, and a cutoff in it. The open axes span the domain's box. */
tufa_status tf_frame_make(const tufa_particles *particles, const tufa_domain *domain, double cutoff,
                          tf_frame *frame);

/* The least width of a periodic axis, or infinity. */
double tf_frame_narrowest(const tf_frame *frame);

/* Whether every open axis has some length. */
bool tf_frame_is_bounded(const tf_frame *frame);

/* Makes the open axes span the particles. */
tufa_status tf_frame_fit(tf_frame *frame, const tufa_particles *particles);

/* Fills in a view's grid, buckets and edges, for the count and cutoff that it holds. */
void tf_frame_lay_cells(const tf_frame *frame, tufa_cell_view *view);

/* What an image adds to a point. */
void tf_frame_shift(const tf_frame *frame, int image, double shift[3]);

TUFA_END_DECLS

#endif
