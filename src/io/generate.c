/* The generated geometries. Published benchmark figures depend on their exact cells. */
#include <math.h>
#include <string.h>

#include "io/volume.h"

enum {
    FEATURE_CELLS = 16, /* the shell's thickness and the pack's radius */
};

const char *tufa_geometry_name(tufa_geometry geometry)
{
    static const char *const names[TUFA_GEOMETRY_COUNT] = {"full", "ball", "shell", "pack"};
    return (unsigned)geometry < TUFA_GEOMETRY_COUNT ? names[geometry] : "unknown";
}

static double squared_from_middle(int32_t coordinate, int32_t extent)
{
    const double distance = coordinate - (extent - 1) / 2.0;
    return distance * distance;
}

/* Sets the cells of a row that lie within a central ball. They are symmetric, so bisection finds them all. */
static void paint_chord(char *row, int32_t width, double off_axis_squared, double radius, bool value)
{
    int32_t first = 0;
    for (int32_t inside = (width + 1) / 2; first < inside;) {
        const int32_t x = first + (inside - first) / 2;
        if (squared_from_middle(x, width) + off_axis_squared < radius * radius)
            inside = x;
        else
            first = x + 1;
    }
    memset(row + first, value, TF_MAX(width - 2 * first, 0));
}

static void fill_shell(tufa_volume *volume, double inner, double outer)
{
    const int32_t *size = volume->array.box.hi;
#pragma omp parallel for collapse(2) num_threads(volume->context->threads)
    for (int32_t z = 0; z < size[2]; z++)
        for (int32_t y = 0; y < size[1]; y++) {
            char *row = tf_volume_row(volume, y, z, 0);
            const double off_axis_squared = squared_from_middle(y, size[1]) + squared_from_middle(z, size[2]);
            memset(row, false, size[0]);
            paint_chord(row, size[0], off_axis_squared, outer, true);
            paint_chord(row, size[0], off_axis_squared, inner, false);
        }
}

static void fill_box(tufa_volume *volume)
{
    fill_shell(volume, 0, INFINITY);
}

/* Knuth's 64-bit linear congruential generator, of which only the high bits are good. */
static int32_t random_below(uint64_t *state, int32_t limit)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int32_t)((*state >> 33) % limit);
}

/* Wraps a coordinate that lies at most one period outside. */
static int32_t wrap(int32_t coordinate, int32_t extent)
{
    return coordinate < 0 ? coordinate + extent : coordinate >= extent ? coordinate - extent : coordinate;
}

/* These three return how many of the cells that they close were open. */
static int close_cells(char *cells, int count)
{
    uint8_t closed = 0;
    for (int i = 0; i < count; i++)
        closed += cells[i];
    memset(cells, false, count);
    return closed;
}

static int close_chord(char *row, int32_t width, int32_t centre, int half_length)
{
    const int32_t first = wrap(centre - half_length, width), length = TF_MIN(2 * half_length + 1, width);
    const int before_end = TF_MIN(length, width - first);
    const int closed = close_cells(row + first, before_end);
    return before_end < length ? closed + close_cells(row, length - before_end) : closed;
}

static int close_sphere(tufa_volume *volume, const int32_t centre[3], int radius)
{
    const int32_t *size = volume->array.box.hi;
    const int reach_y = volume->dims > 1 ? radius : 0, reach_z = volume->dims > 2 ? radius : 0;
    int closed = 0;
    for (int dz = -reach_z; dz <= reach_z; dz++)
        for (int dy = -reach_y; dy <= reach_y; dy++) {
            const int rest = radius * radius - dy * dy - dz * dz;
            char *row =
                tf_volume_row(volume, wrap(centre[1] + dy, size[1]), wrap(centre[2] + dz, size[2]), 0);
            if (rest >= 0)
                closed += close_chord(row, size[0], centre[0], (int)sqrt(rest));
        }
    return closed;
}

static void fill_pack(tufa_volume *volume, int radius)
{
    const int64_t cells = tufa_box_volume(&volume->array.box);
    uint64_t state = 1;
    fill_box(volume);
    for (int64_t open = cells; open > cells / 4;) {
        int32_t centre[3] = {};
        for (int axis = 0; axis < volume->dims; axis++)
            centre[axis] = random_below(&state, volume->array.box.hi[axis]);
        open -= close_sphere(volume, centre, radius);
    }
}

tufa_status tufa_volume_generate(tufa_context *context, tufa_geometry geometry, int dims,
                                 const int32_t size[3], tufa_volume **volume)
{
    *volume = nullptr;
    if ((unsigned)geometry >= TUFA_GEOMETRY_COUNT)
        return TF_FAIL(context, TUFA_INVALID, "there is no geometry number %d", (int)geometry);
    TF_TRY(tufa_volume_create(context, dims, size, TUFA_U8, 1, volume));
    (*volume)->boolean = true;

    int32_t shortest = size[0];
    for (int axis = 1; axis < dims; axis++)
        shortest = TF_MIN(shortest, size[axis]);
    const int feature = shortest >= 2 * FEATURE_CELLS ? FEATURE_CELLS : TF_MAX(shortest / 4, 1);
    const double radius = 0.48 * shortest;
    switch (geometry) {
    case TUFA_GEOMETRY_BALL: fill_shell(*volume, 0, radius); break;
    case TUFA_GEOMETRY_SHELL: fill_shell(*volume, radius - feature, radius); break;
    case TUFA_GEOMETRY_PACK: fill_pack(*volume, feature); break;
    default: fill_box(*volume); break;
    }
    return TUFA_OK;
}
