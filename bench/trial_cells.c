/* Cell lists in a periodic cube, with about 8 particles a cell, and the pair lists that come from them. */
#include <math.h>

#include "trial.h"

enum {
    PARTICLES_A_CELL = 8,
};

/* Cells are a little wider than the cutoff, which must leave them room. */
constexpr double cutoff_in_cells = 0.9999;

typedef struct {
    tufa_cell_list *cells;
    tufa_pair_list *pairs;
} lists;

/* What a list says of a particle's neighbours: the same two sums as BENCH_NEIGHBORS. */
typedef struct {
    double count, places;
} tally;

static tufa_status build_cells(void *state)
{
    const lists *made = state;
    return tufa_cell_list_update(made->cells);
}

static tufa_status build_pairs(void *state)
{
    lists *made = state;
    tufa_pair_list_destroy(made->pairs);
    made->pairs = nullptr;
    BENCH_TRY(tufa_cell_list_update(made->cells));
    return tufa_pair_list_create(made->cells, &made->pairs);
}

/* Points `array` to a copy of itself on the host. */
static tufa_status fetch(bench_trial *trial, int64_t count, size_t size, void *array)
{
    const void *original = *(void **)array;
    BENCH_TRY(bench_trial_allocate(trial, count, size, array));
    return tufa_memory_copy(trial->context, *(void **)array, original, count * size);
}

/* Replaces each tally that is marked by a count that is not 0. */
static tufa_status tally_cells(bench_trial *trial, const tufa_cell_list *cells, tally *tallies)
{
    tufa_cell_view view;
    BENCH_TRY(tufa_cell_list_view(cells, &view));
    const int32_t *places = tufa_particles_places(trial->particles);
    const size_t point_size = view.points.wide ? sizeof(tufa_point_f64) : sizeof(tufa_point_f32);
    BENCH_TRY(fetch(trial, trial->count, sizeof *places, &places));
    BENCH_TRY(fetch(trial, trial->count, point_size, &view.points.points));
    BENCH_TRY(fetch(trial, TUFA_IMAGES, point_size, &view.points.shifts));
    BENCH_TRY(fetch(trial, view.bucket_count + 1, sizeof *view.starts, &view.starts));

#pragma omp parallel for
    for (int32_t index = 0; index < view.points.count; index++) {
        tally *own = &tallies[places[tufa_point_slot(&view.points, index)]];
        if (own->count == 0)
            continue;
        *own = (tally){};
        tufa_cell_walk walk = tufa_cell_walk_from(&view, index);
        for (tufa_neighbor_info neighbor; tufa_cell_walk_next(&view, &walk, &neighbor);)
            *own = (tally){own->count + 1, own->places + places[neighbor.slot]};
    }
    return TUFA_OK;
}

static tufa_status tally_pairs(bench_trial *trial, const tufa_pair_list *list, tally *tallies)
{
    const int64_t count = tufa_pair_list_count(list);
    tufa_place_pair *pairs;
    BENCH_TRY(bench_trial_allocate(trial, count, sizeof *pairs, &pairs));
    BENCH_TRY(tufa_pair_list_read(list, pairs));
    for (const tufa_place_pair *pair = pairs; pair < pairs + count; pair++) {
        tally *first = &tallies[pair->first], *second = &tallies[pair->second];
        *first = (tally){first->count + 1, first->places + pair->second};
        *second = (tally){second->count + 1, second->places + pair->first};
    }
    bench_trial_note(trial, "pairs", "pairs", count);
    return TUFA_OK;
}

static tufa_status check(bench_trial *trial, const lists *made, double cutoff)
{
    bench_targets sample;
    tally *tallies;
    BENCH_TRY(bench_trial_sample(trial, (bench_sources){BENCH_NEIGHBORS, .cutoff = cutoff}, &sample));
    BENCH_TRY(bench_trial_allocate(trial, trial->count, sizeof *tallies, &tallies));
    for (int i = 0; i < sample.count && !made->pairs; i++)
        tallies[sample.targets[i].place].count = NAN;
    BENCH_TRY(made->pairs ? tally_pairs(trial, made->pairs, tallies)
                          : tally_cells(trial, made->cells, tallies));

    int wrong = 0;
    for (const bench_target *target = sample.targets; target < sample.targets + sample.count; target++) {
        const double *exact = target->sums[0];
        const tally found = tallies[target->place];
        wrong += exact[2] == 0 && (found.count != exact[0] || found.places != exact[1]);
    }
    trial->result->verified = wrong == 0;
    return TUFA_OK;
}

static tufa_status check_and_time(bench_trial *trial, lists *made)
{
    const double cells = fmax(round(cbrt((double)trial->count / PARTICLES_A_CELL)), 2);
    const double cutoff = cutoff_in_cells * trial->box / cells;
    const tufa_domain domain = tufa_periodic_box(trial->box, trial->box, trial->box);
    BENCH_TRY(tufa_cell_list_create(trial->particles, &domain, cutoff, &made->cells));
    if (trial->variant == BENCH_SORTED)
        BENCH_TRY(tufa_cell_list_sort_particles(made->cells));
    trial->result->method = trial->variant == BENCH_SORTED ? "sorted" : "shuffled";

    tufa_status (*build)(void *) = trial->variant == BENCH_PAIRS ? build_pairs : build_cells;
    BENCH_TRY(build(made));
    bench_trial_weigh(trial);
    BENCH_TRY(check(trial, made, cutoff));
    bench_trial_note(trial, "box", "box", trial->box);
    bench_trial_note(trial, "cutoff", "cutoff", cutoff);
    return bench_trial_time(trial, build, made, &trial->result->timing.seconds);
}

static tufa_status measure(bench_trial *trial)
{
    if (trial->cloud != BENCH_CUBE)
        return tufa_context_fail(trial->context, TUFA_UNSUPPORTED, "only a cube is even and shuffled");
    lists made = {};
    const tufa_status status = check_and_time(trial, &made);
    tufa_pair_list_destroy(made.pairs);
    tufa_cell_list_destroy(made.cells);
    return status;
}

const bench_workload bench_cell_list = {.measure = measure};
