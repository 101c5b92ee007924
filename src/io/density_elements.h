/* Projects particles on a picture's cells. Masses are added as integers, so their order does not matter. */
#include <math.h>

#include "core/element.h"
#include "particles/particles.h"

typedef struct {
    tf_column position, mass;
    int axes[2];         /* to the right, and down */
    double period[2];    /* or 0 */
    double lo[2], width; /* the picture's corner, and a cell's edge */
    int32_t size[2];
    double units;  /* in a unit of mass */
    int64_t *sums; /* for each cell */
    const int32_t *places;
    int64_t stride, samples;
    double *sample; /* one axis after the other */
} projection_args;

TF_ELEMENT(sample_projection, projection_args)
{
    const int32_t place = args->places[i], stride = (int32_t)args->stride;
    for (int side = 0; side < 2 && place % stride == 0; side++)
        args->sample[side * args->samples + place / stride] =
            tf_column_get(&args->position, args->axes[side], i);
}

/* A particle is shared among the four nearest cells. Past the picture's edge, that wraps or folds back. */
TF_ELEMENT(deposit_projection, projection_args)
{
    int64_t cells[2][2];
    double shares[2];
    for (int side = 0; side < 2; side++) {
        const double period = args->period[side], size = args->size[side];
        const double x = tf_column_get(&args->position, args->axes[side], i) - args->lo[side];
        const double at = period > 0 ? (x / period - floor(x / period)) * size : x / args->width;
        if (!(at >= 0 && at <= size))
            return;
        const double below = floor(at - 0.5), last = size - 1;
        shares[side] = at - 0.5 - below;
        cells[side][0] = (int64_t)(below >= 0 ? below : period > 0 ? last : 0);
        cells[side][1] = (int64_t)(below < last ? below + 1 : period > 0 ? 0 : last);
    }
    const double units = tf_column_get(&args->mass, 0, i) * args->units;
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++)
            tf_atomic_add(
                &args->sums[cells[1][row] * args->size[0] + cells[0][column]],
                (int64_t)(units * (row ? shares[1] : 1 - shares[1]) * (column ? shares[0] : 1 - shares[0])));
}
