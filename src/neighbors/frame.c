#include "neighbors/frame.h"

#include <float.h>
#include <string.h>

enum {
    MOST_CELLS_A_PARTICLE = 8, /* beyond which cells share buckets */
    FEWEST_BUCKETS = 257,      /* in which the rows around a cell cannot overlap */
};

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Returns the length that it had. */
static double normalize(double v[3])
{
    const double length = hypot(hypot(v[0], v[1]), v[2]);
    for (int c = 0; c < 3 && length > 0; c++)
        v[c] /= length;
    return length;
}

/* Leaves of v what is at right angles to a basis, whose vectors are of length 1 or 0. */
static void reject(double v[3], double basis[3][3])
{
    for (int a = 0; a < 3; a++) {
        const double along = dot(v, basis[a]);
        for (int c = 0; c < 3; c++)
            v[c] -= along * basis[a][c];
    }
}

/* Unit vectors along the periodic edges, and for the open axes, at right angles to all others. */
static void find_directions(const tf_frame *frame, double directions[3][3])
{
    double basis[3][3] = {};
    for (int a = 0; a < 3; a++) {
        memcpy(directions[a], frame->edges[a], sizeof directions[a]);
        normalize(directions[a]);
        double rest[3] = {directions[a][0], directions[a][1], directions[a][2]};
        reject(rest, basis);
        normalize(rest);
        memcpy(basis[a], rest, sizeof rest);
    }
    for (int a = 2; a >= 0; a--) {
        for (int attempt = 0; attempt < 3 && !frame->periodic[a]; attempt++) {
            double rest[3] = {};
            rest[(a + attempt) % 3] = 1;
            reject(rest, basis);
            if (normalize(rest) < 0.5)
                continue;
            memcpy(basis[a], rest, sizeof rest);
            memcpy(directions[a], rest, sizeof rest);
            break;
        }
    }
}

/* Returns false if the periodic edges span no volume. */
static bool find_faces(tf_frame *frame)
{
    double directions[3][3];
    find_directions(frame, directions);
    for (int a = 0; a < 3; a++) {
        const double *u = directions[(a + 1) % 3], *v = directions[(a + 2) % 3];
        double normal[3] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
        normalize(normal);
        const double lean = dot(normal, directions[a]);
        if (!(fabs(lean) > 1e-9))
            return false;
        for (int c = 0; c < 3; c++)
            frame->normals[a][c] = lean > 0 ? normal[c] : -normal[c];
        frame->widths[a] = dot(frame->normals[a], frame->edges[a]);
    }
    return true;
}

static bool is_open(const tf_frame *frame, int axis)
{
    return axis < frame->dims && !frame->periodic[axis];
}

/* Copies the axes that the set has, and returns whether their numbers are finite. */
static bool trim(const tufa_domain *domain, int dims, tufa_domain *trimmed)
{
    double poison = 0;
    *trimmed = (tufa_domain){.origin = {0}};
    for (int a = 0; a < dims && domain; a++) {
        trimmed->periodic[a] = domain->periodic[a];
        trimmed->origin[a] = domain->origin[a];
        poison += 0 * domain->origin[a];
        for (int c = 0; c < dims; c++) {
            trimmed->edges[a][c] = domain->edges[a][c];
            poison += 0 * domain->edges[a][c];
        }
    }
    return !isnan(poison);
}

static tufa_status check_cutoff(const tufa_particles *particles, const tf_frame *frame, double cutoff)
{
    /* Distances are compared by their squares, which the set's type must hold. */
    const double most = particles->type == TUFA_F64 ? 1e150 : 1e18;
    if (!(cutoff >= 1 / most && cutoff <= most))
        return TF_FAIL(particles->context, TUFA_INVALID, "the cutoff is %g, but must lie between %g and %g",
                       cutoff, 1 / most, most);
    for (int a = 0; a < 3; a++) {
        const double rounding = fabs(frame->normals[a][a]) == 1 ? 0 : 16 * DBL_EPSILON;
        if (frame->periodic[a] && cutoff > frame->widths[a] / 2 * (1 + rounding))
            return TF_FAIL(
                particles->context, TUFA_INVALID,
                "the cutoff %.15g is more than half the periodic box, which is %.15g wide along %c", cutoff,
                frame->widths[a], "xyz"[a]);
    }
    return TUFA_OK;
}

tufa_status tf_frame_make(const tufa_particles *particles, const tufa_domain *domain, double cutoff,
                          tf_frame *frame)
{
    tufa_domain box;
    if (!trim(domain, particles->dims, &box))
        return TF_FAIL(particles->context, TUFA_INVALID, "the domain's origin or edges are not finite");
    *frame = (tf_frame){.dims = particles->dims};
    for (int a = 0; a < 3; a++) {
        frame->periodic[a] = box.periodic[a];
        if (box.periodic[a])
            memcpy(frame->edges[a], box.edges[a], sizeof box.edges[a]);
    }
    if (!find_faces(frame))
        return TF_FAIL(particles->context, TUFA_INVALID,
                       "the periodic box is flat: an edge is 0, or lies along the others");
    for (int a = 0; a < 3; a++) {
        frame->lo[a] = frame->hi[a] = dot(frame->normals[a], box.origin);
        for (int e = 0; e < 3; e++) {
            const double along = box.periodic[e] ? 0 : dot(frame->normals[a], box.edges[e]);
            frame->lo[a] += fmin(along, 0);
            frame->hi[a] += fmax(along, 0);
        }
    }
    return check_cutoff(particles, frame, cutoff);
}

double tf_frame_narrowest(const tf_frame *frame)
{
    double least = INFINITY;
    for (int a = 0; a < 3; a++)
        least = frame->periodic[a] ? fmin(least, frame->widths[a]) : least;
    return least;
}

bool tf_frame_is_bounded(const tf_frame *frame)
{
    for (int a = 0; a < 3; a++)
        if (is_open(frame, a) && frame->lo[a] == frame->hi[a])
            return false;
    return true;
}

tufa_status tf_frame_fit(tf_frame *frame, const tufa_particles *particles)
{
    double lo[3], hi[3];
    TF_TRY(tufa_particles_bounds(particles, lo, hi));
    for (int a = 0; a < 3; a++) {
        frame->lo[a] = frame->hi[a] = 0;
        for (int c = 0; c < 3; c++) {
            const double normal = frame->normals[a][c];
            frame->lo[a] += normal * (normal > 0 ? lo[c] : hi[c]);
            frame->hi[a] += normal * (normal > 0 ? hi[c] : lo[c]);
        }
    }
    return TUFA_OK;
}

/* Wider than the cutoff by more than rounding can move a point, so that none slips two cells from a
 * neighbour. */
static double least_cell_width(const tf_frame *frame, double cutoff)
{
    double furthest = 0;
    for (int a = 0; a < frame->dims; a++)
        furthest = fmax(furthest, frame->periodic[a] ? sqrt(dot(frame->edges[a], frame->edges[a]))
                                                     : fmax(fabs(frame->lo[a]), fabs(frame->hi[a])));
    return fmin(cutoff * (1 + 1e-6) + 8 * DBL_EPSILON * furthest, 2 * cutoff);
}

/* A prime, so that no lattice of particles falls into just a few of the buckets. */
static int32_t shared_bucket_count(int32_t particles)
{
    for (int64_t count = 2 * (int64_t)particles + FEWEST_BUCKETS;; count += 2) {
        int64_t divisor = 3;
        while (divisor * divisor <= count && count % divisor)
            divisor += 2;
        if (divisor * divisor > count)
            return (int32_t)count;
    }
}

void tf_frame_lay_cells(const tf_frame *frame, tufa_cell_view *view)
{
    const double width = least_cell_width(frame, view->points.cutoff);
    double extents[3] = {1, 1, 1};
    for (int a = 0; a < frame->dims; a++)
        extents[a] = frame->periodic[a] ? fmin(fmax(floor(frame->widths[a] / width), 1), 0x1p46)
                                        : floor((frame->hi[a] - frame->lo[a]) / width) + 1;
    const double cells = extents[0] * extents[1] * extents[2];
    view->shared = !(cells <= fmin((double)MOST_CELLS_A_PARTICLE * view->points.count + FEWEST_BUCKETS, 2e9));
    view->bucket_count = view->shared ? shared_bucket_count(view->points.count) : (int32_t)cells;

    tufa_cell_grid *grid = &view->grid;
    *grid = (tufa_cell_grid){3, {1, 1, 1}, .width = {1, 1, 1}, .transform = TUFA_CELLS_AFFINE};
    for (int a = 0; a < frame->dims; a++) {
        /* Counting from 0, not from a stray particle far away, keeps the others' cells exact. */
        const bool endless = view->shared && is_open(frame, a);
        grid->periodic[a] = frame->periodic[a];
        grid->padding[a] = endless ? TUFA_CELL_LIMIT : 0;
        grid->extents[a] = endless ? 2 * TUFA_CELL_LIMIT : (int64_t)extents[a];
        for (int c = 0; c < 3; c++) {
            const double normal = frame->normals[a][c];
            view->edges[a][c] = frame->edges[a][c];
            view->duals[a][c] = frame->periodic[a] ? normal / frame->widths[a] : 0;
            grid->matrix[a][c] = frame->periodic[a] ? extents[a] * view->duals[a][c] : normal / width;
            if (!endless)
                grid->origin[c] += frame->periodic[a] ? -frame->edges[a][c] / 2 : frame->lo[a] * normal;
        }
    }
}

void tf_frame_shift(const tf_frame *frame, int image, double shift[3])
{
    static const int signs[] = {0, 1, -1};
    shift[0] = shift[1] = shift[2] = 0;
    for (int a = 0; a < 3; a++, image /= 3)
        for (int c = 0; c < 3; c++)
            shift[c] += signs[image % 3] * frame->edges[a][c];
}
