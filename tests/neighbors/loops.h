/* Loops over neighbours as a user would write them. host_loops.c runs the body in plain C, and
 * device_loops.cu in a CUDA kernel. */
#ifndef TESTS_NEIGHBORS_LOOPS_H
#define TESTS_NEIGHBORS_LOOPS_H

#include <tufa/neighbors.h>

TUFA_BEGIN_DECLS

/* What a particle saw of its neighbours. */
typedef struct {
    int64_t count;
    uint64_t members, order; /* checksums of their places: as a set, and as they came */
    double offsets[3], squares;
} sighting;

typedef enum {
    CELL_IDS,
    WALKS_FROM,
    WALKS_AROUND,
    VERLET_ROWS,
} survey_kind;

typedef struct {
    survey_kind kind;
    tufa_cell_grid grid;
    tufa_cell_view cells;
    tufa_verlet_view verlet;
    const int32_t *places;
    const double *positions; /* three for each question */
    sighting *answers;       /* by place or question; a cell id goes in `count` */
} survey;

TUFA_INLINE void sight(sighting *seen, int32_t place, const double offset[3], double square)
{
    const uint64_t mixed = (uint64_t)(place + 1) * 0x9E3779B97F4A7C15U;
    seen->count++;
    seen->members += mixed ^ mixed >> 29;
    seen->order = seen->order * 1000003 + mixed;
    for (int a = 0; a < 3; a++)
        seen->offsets[a] += offset[a];
    seen->squares += square;
}

TUFA_INLINE void survey_one(const survey *job, int32_t i)
{
    sighting seen = {0, 0, 0, {0, 0, 0}, 0};
    tufa_neighbor_info near;
    int32_t answer = i;
    if (job->kind == CELL_IDS) {
        seen.count = tufa_cell_id_at(&job->grid, &job->positions[3 * i]);
    } else if (job->kind == VERLET_ROWS) {
        answer = job->places[tufa_point_slot(&job->verlet.points, i)];
        for (int32_t k = 0; k < job->verlet.counts[i]; k++)
            if (tufa_verlet_neighbor(&job->verlet, i, k, &near))
                sight(&seen, job->places[near.slot], near.offset, near.distance_squared);
    } else {
        const double *x = job->positions;
        tufa_cell_walk walk = job->kind == WALKS_AROUND
                                  ? tufa_cell_walk_around(&job->cells, x[3 * i], x[3 * i + 1], x[3 * i + 2])
                                  : tufa_cell_walk_from(&job->cells, i);
        if (job->kind == WALKS_FROM)
            answer = job->places[tufa_point_slot(&job->cells.points, i)];
        while (tufa_cell_walk_next(&job->cells, &walk, &near))
            sight(&seen, job->places[near.slot], near.offset, near.distance_squared);
    }
    job->answers[answer] = seen;
}

bool survey_on_device(const survey *job, int32_t count);

/* Runs a survey in the context's space, for `count` indices or host positions. Returns the answers, for
 * free(). */
sighting *run_survey(tufa_context *context, survey job, int32_t count);

TUFA_END_DECLS

#endif
