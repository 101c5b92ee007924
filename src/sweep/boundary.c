/* Turns boundary conditions into a rule for each code of missing cell. */
#include <stdlib.h>

#include "sweep/boundary_elements.h"
#include "sweep/sweep.h"

enum {
    LABEL_COUNT = 256,
    RULE_LANES = 3, /* see tufa_rule_ */
};

/* What each code means for each component. Zero is zero flux. */
typedef struct {
    struct {
        tufa_condition condition;
        double value;
    } of[TUFA_CODE_COUNT_][TUFA_MAX_COMPONENTS];
} condition_table;

static const char *const place_names[] = {"inactive cells", "the low x face",  "the high x face",
                                          "the low y face", "the high y face", "the low z face",
                                          "the high z face"};

static int code_of(const tufa_boundary *boundary)
{
    if (boundary->place == TUFA_AT_REGION)
        return TUFA_CODE_REGION_ + boundary->label;
    return boundary->place == TUFA_AT_INACTIVE ? TUFA_CODE_PLAIN_
                                               : TUFA_CODE_FACE_ + (int)(boundary->place - TUFA_AT_X_LOW);
}

/* Whether the type holds the value: exactly if it is an integer type. */
static bool type_holds(tufa_type type, double value)
{
    uint64_t stored = 0;
    tufa_value_store(&stored, type, value);
    const double loaded = tufa_value_load(&stored, type);
    return tufa_type_is_real(type) ? isfinite(loaded) : loaded == value;
}

static tufa_status check_form(const tufa_sweep *sweep, const tufa_boundary *boundary)
{
    tufa_context *context = sweep->context;
    const int components = sweep->problem.stencil.spec.components;
    if ((unsigned)boundary->place > TUFA_AT_REGION || (unsigned)boundary->condition > TUFA_FIXED_WALL)
        return TF_FAIL(context, TUFA_INVALID, "a boundary has an unknown place or condition");
    if (components < 64 && boundary->components >> components)
        return TF_FAIL(context, TUFA_INVALID, "a boundary selects a component past the stencil's %d",
                       components);
    if (boundary->condition != TUFA_ZERO_FLUX && !type_holds(sweep->problem.type, boundary->value))
        return TF_FAIL(context, TUFA_INVALID, "the boundary value %g is not a finite %s", boundary->value,
                       tufa_type_name(sweep->problem.type));
    if (boundary->place == TUFA_AT_REGION && (!sweep->labels || (unsigned)boundary->label >= LABEL_COUNT))
        return TF_FAIL(context, TUFA_INVALID,
                       "a boundary on a region needs a labels field, and a label from 0 to 255");
    return TUFA_OK;
}

/* Counts the active cells that touch a place other than a region. For inactive cells, only 0 is exact. */
static tufa_status count_touching(const tufa_grid *grid, tufa_place place, int64_t *count)
{
    const tufa_topology *topology = &grid->topology;
    tufa_box layer = topology->box;
    *count = 0;
    if (place == TUFA_AT_INACTIVE) {
        *count = grid->active_count < tufa_box_volume(&layer) ? grid->active_count : 0;
        return TUFA_OK;
    }
    const int face = (int)(place - TUFA_AT_X_LOW), axis = face / 2;
    if (axis >= topology->dims || topology->periodic[axis])
        return TF_FAIL(grid->context, TUFA_INVALID, "the boundary at %s matches no cell: %s",
                       place_names[place],
                       topology->periodic[axis] ? "that axis is periodic" : "the grid has no such axis");
    if (face % 2)
        layer.lo[axis] = layer.hi[axis] - 1;
    else
        layer.hi[axis] = layer.lo[axis] + 1;
    return tufa_grid_count_in_box(grid, &layer, count);
}

static tufa_status list_labels(const tufa_sweep *sweep, uint64_t found[4])
{
    tufa_context *context = sweep->context;
    const size_t bytes = 4 * sizeof *found;
    label_args args = {sweep->grid->topology, sweep->labels->data, NULL};
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, 1, bytes, &args.found));
    tufa_status status = context->backend->fill(context, args.found, 0, bytes);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, find_labels, args.topology.block_count, &args);
    if (status == TUFA_OK)
        status = tufa_memory_copy(context, found, args.found, bytes);
    tufa_memory_free(context, args.found);
    return status;
}

static tufa_status check_match(const tufa_sweep *sweep, const tufa_boundary *boundary,
                               const uint64_t labels[4])
{
    if (boundary->place == TUFA_AT_REGION) {
        if (labels[boundary->label / 64] >> boundary->label % 64 & 1)
            return TUFA_OK;
        return TF_FAIL(sweep->context, TUFA_INVALID, "the boundary on label %d matches no cell",
                       boundary->label);
    }
    int64_t touching = 0;
    TF_TRY(count_touching(sweep->grid, boundary->place, &touching));
    if (!touching)
        return TF_FAIL(sweep->context, TUFA_INVALID,
                       "the boundary at %s matches no cell: no active cell lies next to it",
                       place_names[boundary->place]);
    return TUFA_OK;
}

static tufa_status gather(tufa_sweep *sweep, const tufa_boundary *boundaries, int count,
                          condition_table *table)
{
    uint64_t labels[4] = {0};
    if (sweep->labels)
        TF_TRY(list_labels(sweep, labels));
    for (const tufa_boundary *boundary = boundaries; count > 0; count--, boundary++) {
        TF_TRY(check_form(sweep, boundary));
        TF_TRY(check_match(sweep, boundary, labels));
        for (int f = 0; f < sweep->problem.stencil.spec.components; f++) {
            if (boundary->components && !(boundary->components >> f & 1))
                continue;
            table->of[code_of(boundary)][f].condition = boundary->condition;
            table->of[code_of(boundary)][f].value =
                boundary->condition == TUFA_ZERO_FLUX ? 0 : boundary->value;
        }
        if (boundary->place == TUFA_AT_REGION) {
            sweep->boundaries.regions[boundary->label / 32] |= 1U << boundary->label % 32;
            sweep->boundaries.labels = sweep->labels->data;
        }
    }
    return TUFA_OK;
}

/* Finds what the engines may skip: faces that behave as inactive cells do, and rules that change nothing. */
static void classify(tufa_sweep *sweep, const condition_table *table)
{
    tf_problem *problem = &sweep->problem;
    problem->has_regions = sweep->boundaries.labels != NULL;
    for (int f = 0; f < problem->stencil.spec.components; f++) {
        const tufa_condition condition = table->of[TUFA_CODE_PLAIN_][f].condition;
        const double value = table->of[TUFA_CODE_PLAIN_][f].value;
        problem->plain_is_zero_flux &= condition == TUFA_ZERO_FLUX;
        for (int face = 0; face < 2 * problem->dims; face++) {
            const int code = TUFA_CODE_FACE_ + face;
            if (sweep->grid->topology.periodic[face / 2] ||
                (table->of[code][f].condition == condition && table->of[code][f].value == value))
                continue;
            sweep->boundaries.face_codes[face] = code;
            problem->has_special_faces = true;
        }
    }
}

static void write_rule(const tf_problem *problem, tufa_condition condition, double value, char *rule)
{
    /* Adding -0 changes no value, not even a zero's sign. */
    const double scales[] = {1, 0, -1}, offsets[] = {-0.0, value, 2 * value};
    const size_t lane = tf_lane_size(problem);
    const tufa_type type =
        tf_value_type(problem) == TUFA_I32 && problem->wide ? TUFA_I64 : tf_value_type(problem);
    memset(rule, condition == TUFA_FIXED_VALUE ? 0 : 0xff, lane);
    tufa_value_store(rule + lane, type, scales[condition]);
    tufa_value_store(rule + 2 * lane, type, offsets[condition]);
}

static tufa_status upload(tufa_sweep *sweep, const void *contents, size_t bytes, void **copy)
{
    TF_TRY(tf_allocate(sweep->context, TUFA_OWNER_SWEEP, 1, bytes, copy));
    return tufa_memory_copy(sweep->context, *copy, contents, bytes);
}

static tufa_status upload_tables(tufa_sweep *sweep, const condition_table *table)
{
    const size_t components = (size_t)sweep->problem.stencil.spec.components,
                 entries = TUFA_CODE_COUNT_ * components;
    const size_t rule_bytes = RULE_LANES * tf_lane_size(&sweep->problem);
    double *pins = tf_new(sweep->context, entries * (sizeof *pins + rule_bytes));
    if (!pins)
        return TUFA_OUT_OF_MEMORY;
    char *rules = (char *)(pins + entries);
    for (size_t entry = 0; entry < entries; entry++) {
        const tufa_condition condition = table->of[entry / components][entry % components].condition;
        const double value = table->of[entry / components][entry % components].value;
        write_rule(&sweep->problem, condition, value, rules + entry * rule_bytes);
        pins[entry] = condition == TUFA_ZERO_FLUX ? NAN : value;
    }
    void *rules_copy = NULL, *pins_copy = NULL;
    tufa_status status = upload(sweep, rules, entries * rule_bytes, &rules_copy);
    if (status == TUFA_OK)
        status = upload(sweep, pins + TUFA_CODE_REGION_ * components, LABEL_COUNT * components * sizeof *pins,
                        &pins_copy);
    sweep->boundaries.rules = rules_copy;
    sweep->pins = pins_copy;
    free(pins);
    return status;
}

tufa_status tf_sweep_set_boundaries(tufa_sweep *sweep, const tufa_boundary *boundaries, int count)
{
    if (count < 0 || (count > 0 && !boundaries))
        return TF_FAIL(sweep->context, TUFA_INVALID,
                       "the list of boundaries is NULL, or its length is negative");
    condition_table *table = tf_new(sweep->context, sizeof *table);
    if (!table)
        return TUFA_OUT_OF_MEMORY;
    tufa_status status = gather(sweep, boundaries, count, table);
    if (status == TUFA_OK) {
        classify(sweep, table);
        status = upload_tables(sweep, table);
    }
    free(table);
    return status;
}

tufa_status tf_sweep_pin_regions(tufa_sweep *sweep)
{
    if (!sweep->problem.has_regions)
        return TUFA_OK;
    /* Another sweep may have stepped the labels, and so moved them. */
    sweep->boundaries.labels = sweep->labels->data;
    pin_args args = {sweep->boundaries,   sweep->pins, sweep->problem.stencil.spec.components,
                     sweep->problem.type, NULL,        NULL};
    for (int i = 0; sweep->fields[i]; i++) {
        const tufa_field *field = sweep->fields[i];
        for (size_t f = 0; f < (size_t)field->components; f++, args.pins++) {
            args.values = (char *)field->data + f * tf_field_component_bytes(field);
            args.spare = (char *)sweep->spares[i] + f * tf_field_component_bytes(field);
            TF_TRY(TF_FOR_EACH(sweep->context, pin_slot, sweep->grid->topology.slot_count, &args));
        }
    }
    return TUFA_OK;
}
