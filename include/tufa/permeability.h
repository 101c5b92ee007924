/* The permeability of a segmented volume, from creeping flow between two opposite faces. See
 * docs/permeability.md. */
#ifndef TUFA_PERMEABILITY_H
#define TUFA_PERMEABILITY_H

#include <tufa/tortuosity.h>

TUFA_BEGIN_DECLS

/* Zero in any member selects its default. */
typedef struct {
    const tufa_range *pores; /* stored values; required, except that a boolean volume defaults to true */
    int pore_count;          /* up to TUFA_MAX_PHASES */
    int axis;                /* 0, 1 or 2 */
    bool periodic[3];        /* which sides wrap; the entry for `axis` is ignored. Others are no-slip walls */
    double tolerance;        /* for the permeability's relative error; by default 0.005 */
    int64_t max_steps;       /* by default 1,000,000 */
    /* Of the populations: TUFA_F32, TUFA_F64 or TUFA_F16. A wider one is taken where its rounding could cause
     * more than half of the tolerance. */
    tufa_type type;
    /* Cubic cells along a voxel's shortest edge. By default 1, or up to 4 if that cuts it into a few whole
     * cubes. */
    int refinement;
    double relaxation_time; /* above 1/2. It changes only the time taken; by default, it suits the sample */
    bool keep_fields;       /* also converges further, within max_steps, for the sake of the fields */
    /* Of the TRT collision, from 0.01 to 1. By default 3/16 between flat walls, falling to 1/20 where the
     * voxels are coarse for the pores. */
    double magic;
} tufa_permeability_options;

typedef struct {
    tufa_outcome outcome; /* a blocked sample has permeability 0 */
    double porosity, connected_porosity;
    /* k = viscosity * superficial velocity * length / pressure drop. `voxel2` is in squares of the voxel's
     * shortest edge. The other two are NaN unless the voxel size is known. */
    double voxel2, m2, millidarcy;
    double error_estimate; /* relative: how far the flow may be from steady. The voxels' error is not in it */
    int64_t steps;
    double relaxation_time, magic; /* the ones that were used */

    /* With keep_fields, unless it is blocked or diverged; the caller destroys them. Both are float, on the
     * grid of the pores that span, whose cells are cubes of edge `cell_size`. The pressure falls from 1 to 0.
     * The velocity has a component for each dimension, and is divided by the superficial velocity. */
    tufa_field *pressure, *velocity;
    double cell_size; /* in metres; 0 unless the voxel size is known */
    tufa_type type;   /* that the populations had in the end */
    int refinement;   /* the one that was used */
    int32_t cells[3]; /* the extents of the box of cubes */
} tufa_permeability_result;

/* The default options: along x. */
tufa_permeability_options tufa_permeability_defaults(void);

/* Solves along one axis of component 0 of a 2D or 3D volume from any context. Returns TUFA_OK if it converged
 * or is blocked. A sample without any wall is TUFA_INVALID: its permeability is infinite. The progress
 * callback hears of steps, and of a forecast of their total. After TUFA_NOT_CONVERGED and TUFA_DIVERGED the
 * result is filled in too. */
tufa_status tufa_permeability_solve(tufa_context *context, const tufa_volume *volume,
                                    const tufa_permeability_options *options,
                                    tufa_permeability_result *result);

TUFA_END_DECLS

#endif
