/* Moves values between an attribute and a user's array, and looks them over. */
#include <math.h>

#include "core/team.h"
#include "particles/particles.h"

typedef struct {
    tf_attribute attribute;
    double value;       /* to fill with, or of an attribute that is not stored */
    int64_t first_slot; /* that element 0 stands for */
    const int32_t *places;
    char *array;
    tufa_particle_format format;
    bool reading;
} attribute_args;

TF_ELEMENT(fill_particle, attribute_args)
{
    const tufa_type type = args->attribute.type;
    const int64_t offset = (args->first_slot + i) * tufa_type_size(type);
    for (int c = 0; c < args->attribute.components; c++)
        tufa_value_store((char *)args->attribute.arrays[c] + offset, type, args->value);
}

/* A double cannot carry every 64-bit integer. */
TF_INLINE void convert(void *to, tufa_type to_type, const void *from, tufa_type from_type)
{
    if (to_type == from_type && tufa_type_size(to_type) == 8)
        *(uint64_t *)to = *(const uint64_t *)from;
    else
        tufa_value_store(to, to_type, tufa_value_load(from, from_type));
}

TF_ELEMENT(transfer_particle, attribute_args)
{
    const tf_attribute *attribute = &args->attribute;
    const tufa_particle_format format = args->format;
    const int64_t slot = args->first_slot + i, row = args->places[slot] - format.first;
    for (int c = 0; c < attribute->components && row >= 0 && row < format.count; c++) {
        const int64_t index = format.planar ? c * format.count + row : row * attribute->components + c;
        char *outer = args->array + index * tufa_type_size(format.type);
        if (!attribute->arrays[c]) {
            tufa_value_store(outer, format.type, args->value);
            continue;
        }
        char *inner = (char *)attribute->arrays[c] + slot * tufa_type_size(attribute->type);
        if (args->reading)
            convert(outer, format.type, inner, attribute->type);
        else
            convert(inner, attribute->type, outer, format.type);
    }
}

enum {
    BOUNDS_COLUMNS = 6, /* the least coordinates negated, then the greatest */
};

typedef struct {
    tf_teams teams;
    tf_column values;
} bounds_args;

/* A value that is not finite makes its axis's least NaN. */
TF_INLINE void bound_values(const bounds_args *args, int64_t i, bool wide)
{
    double bounds[BOUNDS_COLUMNS], poison[3] = {0, 0, 0};
    for (int column = 0; column < BOUNDS_COLUMNS; column++)
        bounds[column] = -INFINITY;
    TF_FOR_PACKS (pack, i, args->teams) {
        tf_pack packs[3];
        for (int axis = 0; axis < 3; axis++)
            packs[axis] = tf_pack_load(args->values.at[axis], pack, wide, (float)args->values.otherwise);
        for (int lane = 0; lane < tf_pack_lanes(wide); lane++) {
            for (int axis = 0; axis < 3 && tf_pack_holds(&args->teams, pack, lane, wide); axis++) {
                const double x = tf_pack_get(&packs[axis], lane, wide);
                bounds[axis] = TF_MAX(bounds[axis], -x);
                bounds[3 + axis] = TF_MAX(bounds[3 + axis], x);
                poison[axis] += x * 0;
            }
        }
    }
    for (int axis = 0; axis < 3; axis++)
        bounds[axis] += poison[axis];
    tf_team_store(&args->teams, i, TUFA_MAX, bounds, BOUNDS_COLUMNS);
}

TF_ELEMENT(bound_floats, bounds_args)
{
    bound_values(args, i, false);
}

TF_ELEMENT(bound_doubles, bounds_args)
{
    bound_values(args, i, true);
}

typedef struct {
    tf_column values;
    const int32_t *places;
    int64_t count;
    double least;
    double *partials;
} survey_args;

TF_ELEMENT(find_bad_value, survey_args)
{
    double first = INFINITY;
    TF_FOR_CHUNK (slot, i, args->count) {
        for (int c = 0; c < 3; c++) {
            const double value = tf_column_get(&args->values, c, slot);
            if (!isfinite(value) || value < args->least)
                first = TF_MIN(first, (double)args->places[slot]);
        }
    }
    args->partials[i] = first;
}
