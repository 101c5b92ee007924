/* The tortuosity of a segmented volume, from steady diffusion between two opposite faces. See
 * docs/tortuosity.md. */
#ifndef TUFA_TORTUOSITY_H
#define TUFA_TORTUOSITY_H

#include <tufa/field.h>
#include <tufa/volume.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_PHASES = 63,
};

/* The cells with some stored values, and how well they conduct. Where phases overlap, the later one counts.
 */
typedef struct {
    tufa_range values;
    double diffusivity; /* 0 makes them solid */
} tufa_phase;

/* With Q the flow, A the whole cross-section, N the cells along the axis and the ends held at 1 and 0: */
typedef enum {
    TUFA_CONVENTION_FACE,   /* held on the outer faces. D_rel = Q N / A; tortuosity = all phases / D_rel */
    TUFA_CONVENTION_CENTRE, /* held in the end layers. D_rel = Q (N - 1) / A; tortuosity = connected ones /
                               D_rel */
} tufa_convention;

/* Zero in any member selects its default. */
typedef struct {
    const tufa_phase *phases; /* required, except that for a boolean volume the default is true, with 1 */
    int phase_count;
    int axis; /* 0, 1 or 2 */
    tufa_convention convention;
    bool periodic[3];   /* which sides wrap; the entry for `axis` is ignored. Others let nothing through */
    double tolerance;   /* for the tortuosity's relative error; by default 1e-4 */
    int max_iterations; /* by default 200 */
    bool keep_fields;   /* also converges further, within max_iterations, for the sake of the fields */
} tufa_tortuosity_options;

typedef enum {
    TUFA_OUTCOME_CONVERGED,
    TUFA_OUTCOME_BLOCKED, /* no path joins the two faces: D_rel is 0 and the tortuosity infinite */
    TUFA_OUTCOME_NOT_CONVERGED,
    TUFA_OUTCOME_DIVERGED,
} tufa_outcome;

typedef struct {
    tufa_outcome outcome;
    double porosity,
        connected_porosity; /* the share of cells that conduct, and of those on a path between the faces */
    /* "Phases" above is the sum of fraction times diffusivity, which for one phase of 1 is the porosity. */
    double tortuosity, relative_diffusivity, formation_factor;
    double error_estimate; /* relative, of these three. The true D_rel is never higher than the one given */
    int iterations;

    /* With keep_fields, unless it is blocked or diverged; the caller destroys them. Both are float, on the
     * grid of conducting cells. The concentration falls from 1 to 0, and is NaN off the paths. The flux has a
     * component for each dimension, with lengths in metres if the voxel size is known and otherwise in cells.
     */
    tufa_field *concentration, *flux;
} tufa_tortuosity_result;

/* The default options: along x. */
tufa_tortuosity_options tufa_tortuosity_defaults(void);

/* Solves along one axis of component 0 of a 1D, 2D or 3D volume from any context, whose voxel gives the
 * cells' shape. Returns TUFA_OK if it converged or is blocked. After TUFA_NOT_CONVERGED and TUFA_DIVERGED the
 * result is filled in too. */
tufa_status tufa_tortuosity_solve(tufa_context *context, const tufa_volume *volume,
                                  const tufa_tortuosity_options *options, tufa_tortuosity_result *result);

/* "converged", "blocked", "not_converged" or "diverged". */
const char *tufa_outcome_name(tufa_outcome outcome);

TUFA_END_DECLS

#endif
