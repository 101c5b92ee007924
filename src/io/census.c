/* Labels and their connectivity, found on runs of equal cells along x.
 *
 * Runs are joined by union-find, one z layer at a time. A join always leaves the root in the newer layer, so
 * nothing refers to a layer once the next is done, and two layers' runs are all that is kept. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tufa/census.h>

#include "io/volume.h"

enum {
    NO_LABEL = -1, /* NaN or infinity */
};

typedef struct run {
    struct run *parent;
    int64_t begin, end; /* cells from the start of its layer */
    int label;
    unsigned faces; /* of a root: bit 2 axis is the box's low face, and the next its high face */
} run;

typedef struct {
    run *begin, *end;
} run_list;

typedef struct {
    const tufa_volume *volume;
    int component;
    tufa_census *census;
} survey;

/* Where the run from `x` ends: at the first byte that differs from the one a value earlier. */
static int64_t end_of_run(const char *row, int64_t x, int64_t width, int size)
{
    const int64_t bytes = width * size, word = sizeof(uint64_t);
    int64_t at = (x + 1) * size;
    while (at + word <= bytes && memcmp(row + at, row + at - size, word) == 0)
        at += word;
    while (at < bytes && row[at] == row[at - size])
        at++;
    return at >> __builtin_ctz(size);
}

static int find_label(const tufa_census *census, double value)
{
    for (int label = 0; label < census->count; label++)
        if (census->labels[label].value == value)
            return label;
    return NO_LABEL;
}

/* Adds a row to the counts, and its runs to *runs. False if there are too many labels. */
static bool count_row(const survey *survey, const char *row, int64_t *runs)
{
    tufa_census *census = survey->census;
    const tufa_type type = survey->volume->array.type;
    const int64_t width = survey->volume->array.box.hi[0];
    const int size = tufa_type_size(type);
    for (int64_t x = 0, end; x < width; x = end, ++*runs) {
        const double value = tufa_value_load(row + x * size, type);
        end = end_of_run(row, x, width, size);
        if (!isfinite(value))
            continue;
        int label = find_label(census, value);
        if (label == NO_LABEL) {
            if (census->count == TUFA_MAX_LABELS)
                return false;
            label = census->count++;
            census->labels[label].value = value;
        }
        census->labels[label].count += end - x;
    }
    return true;
}

/* Returns the most runs in any layer, or 0 if there are too many labels. */
static int64_t count_labels(const survey *survey)
{
    const int32_t *size = survey->volume->array.box.hi;
    int64_t most_runs = 0;
    for (int32_t z = 0; z < size[2]; z++) {
        int64_t runs = 0;
        for (int32_t y = 0; y < size[1]; y++)
            if (!count_row(survey, tf_volume_row(survey->volume, y, z, survey->component), &runs))
                return 0;
        most_runs = TF_MAX(most_runs, runs);
    }
    return most_runs;
}

static run *find_root(run *member)
{
    for (; member->parent != member; member = member->parent)
        member->parent = member->parent->parent;
    return member;
}

static void touch_faces(const survey *survey, run *root, unsigned faces)
{
    if (!(faces & ~root->faces))
        return;
    root->faces |= faces;
    for (int axis = 0; axis < survey->volume->dims; axis++)
        if ((root->faces >> 2 * axis & 3) == 3)
            survey->census->labels[root->label].spans[axis] = true;
}

static unsigned faces_along(const survey *survey, int axis, int64_t begin, int64_t end)
{
    return (unsigned)((begin == 0) | (end == survey->volume->array.box.hi[axis]) << 1) << 2 * axis;
}

/* Writes a row's labelled runs from `first` on. */
static run_list read_runs(const survey *survey, int32_t y, int32_t z, run *first)
{
    const tufa_type type = survey->volume->array.type;
    const int64_t width = survey->volume->array.box.hi[0], start = y * width;
    const int size = tufa_type_size(type);
    const char *row = tf_volume_row(survey->volume, y, z, survey->component);
    const unsigned row_faces = faces_along(survey, 1, y, y + 1) | faces_along(survey, 2, z, z + 1);
    run *next = first;
    for (int64_t x = 0, end; x < width; x = end) {
        const int label = find_label(survey->census, tufa_value_load(row + x * size, type));
        end = end_of_run(row, x, width, size);
        if (label == NO_LABEL)
            continue;
        /* Different bytes can hold one value, as 0.0 and -0.0 do. */
        if (next == first || next[-1].label != label || next[-1].end != start + x) {
            *next = (run){.parent = next, .begin = start + x, .label = label};
            next++;
        }
        next[-1].end = start + end;
        touch_faces(survey, next - 1, row_faces | faces_along(survey, 0, x, end));
    }
    return (run_list){first, next};
}

/* Joins the runs of one label that overlap, once the older ones are moved `shift` cells on. */
static void join_runs(const survey *survey, run_list newer, run_list older, int64_t shift)
{
    for (run *a = newer.begin, *b = older.begin; a < newer.end && b < older.end;) {
        if (a->label == b->label && a->begin < b->end + shift && b->begin + shift < a->end) {
            run *root = find_root(a), *other = find_root(b);
            other->parent = root;
            touch_faces(survey, root, other->faces);
        }
        if (a->end < b->end + shift)
            a++;
        else
            b++;
    }
}

static run_list read_layer(const survey *survey, int32_t z, run *first)
{
    const int32_t *size = survey->volume->array.box.hi;
    run_list above = {first, first};
    for (int32_t y = 0; y < size[1]; y++) {
        const run_list row = read_runs(survey, y, z, above.end);
        join_runs(survey, row, above, size[0]);
        above = row;
    }
    return (run_list){first, above.end};
}

static tufa_status find_spans(const survey *survey, int64_t most_runs)
{
    tufa_context *context = survey->volume->context;
    run *runs;
    TF_TRY(tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, 2 * most_runs, sizeof *runs, &runs));
    run_list behind = {runs, runs};
    for (int32_t z = 0; z < survey->volume->array.box.hi[2]; z++) {
        const run_list layer = read_layer(survey, z, runs + z % 2 * most_runs);
        join_runs(survey, layer, behind, 0);
        behind = layer;
    }
    tufa_memory_free(context, runs);
    return TUFA_OK;
}

static int compare_labels(const void *a, const void *b)
{
    const double first = ((const tufa_label *)a)->value, second = ((const tufa_label *)b)->value;
    return (first > second) - (first < second);
}

tufa_status tufa_volume_census(const tufa_volume *volume, int component, tufa_census *census)
{
    TF_TRY(tf_volume_check_component(volume, component));
    tufa_census found = {};
    const survey survey = {volume, component, &found};
    const int64_t most_runs = count_labels(&survey);
    if (most_runs == 0)
        found.count = 0;
    else
        TF_TRY(find_spans(&survey, most_runs));
    qsort(found.labels, found.count, sizeof *found.labels, compare_labels);
    *census = found;
    return TUFA_OK;
}
