/* A cell list's insides, and what the lists that build on it share. */
#ifndef TF_CELL_LIST_H
#define TF_CELL_LIST_H

#include <tufa/neighbors.h>

#include "neighbors/frame.h"

TUFA_BEGIN_DECLS

enum {
    TF_SPARE_POINTS = 4, /* after the last, which searches may read */
    TF_NO_LAYOUT = -1,
};

/* An array that a list keeps from one build to the next. */
typedef struct {
    void *memory;
    int64_t capacity;
} tf_list_array;

struct tufa_cell_list {
    tufa_particles *particles;
    tf_frame frame;
    bool measures;  /* the domain does not say where the particles are along its open axes */
    bool crowded;   /* some bucket holds hundreds */
    int64_t layout; /* the particles' at the last update, or TF_NO_LAYOUT if that failed */
    tf_list_array points, starts, shifts;
    tufa_cell_view view;
};

/* Makes room for `count` items. An array that must grow loses its contents, and gains some to spare. */
tufa_status tf_list_array_reserve(tufa_context *context, tf_list_array *array, int64_t count, size_t size);

/* Readies a zeroed list for its first update. It needs tf_cell_list_close, even after a failure. */
tufa_status tf_cell_list_open(tufa_cell_list *list, tufa_particles *particles, const tf_frame *frame,
                              double cutoff);
void tf_cell_list_close(tufa_cell_list *list);

/* Refuses a list that was built for another layout. */
tufa_status tf_check_list_layout(const tufa_particles *particles, int64_t layout, const char *kind);

TUFA_INLINE size_t tf_point_size(const tufa_points *points)
{
    return points->wide ? sizeof(tufa_point_f64) : sizeof(tufa_point_f32);
}

TUFA_INLINE void tf_point_store(void *points, bool wide, int64_t index, const double x[3], int32_t slot)
{
    if (wide) {
        const tufa_point_f64 point = {{x[0], x[1], x[2]}, slot};
        ((tufa_point_f64 *)points)[index] = point;
    } else {
        const tufa_point_f32 point = {{(float)x[0], (float)x[1], (float)x[2]}, slot};
        ((tufa_point_f32 *)points)[index] = point;
    }
}

/* Loads all three before it converts any, so that a GPU thread waits for memory once. */
TUFA_INLINE void tf_position_load(const tf_column *positions, int64_t slot, double x[3])
{
    float narrow[3] = {0, 0, 0};
    if (positions->wide) {
        for (int a = 0; a < 3; a++)
            x[a] = positions->at[a] ? ((const double *)positions->at[a])[slot] : 0;
        return;
    }
    for (int a = 0; a < 3; a++)
        if (positions->at[a])
            narrow[a] = ((const float *)positions->at[a])[slot];
    for (int a = 0; a < 3; a++)
        x[a] = narrow[a];
}

TUFA_END_DECLS

#endif
