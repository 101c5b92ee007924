/* Turns boundary conditions into a rule for each code of missing cell. */
#include <stdlib.h>

#include "sweep/boundary_elements.h"
#include "sweep/places.h"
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
    if (boundary->condition == TUFA_FIXED_FLUX)
        return TF_FAIL(context, TUFA_INVALID,
                       "a fixed flux is unknown to sweeps, which have no k or spacing");
    if (components < 64 && boundary->components >> components)
        return TF_FAIL(context, TUFA_INVALID, "a boundary selects a component past the stencil's %d",
                       components);
    if (boundary->condition != TUFA_ZERO_FLUX && !type_holds(sweep->problem.type, boundary->value))
        return TF_FAIL(context, TUFA_INVALID, "the boundary value %g is not a finite %s", boundary->value,
                       tufa_type_name(sweep->problem.type));

    return TUFA_OK;
}

static tufa_status gather(tufa_sweep *sweep, const tufa_boundary *boundaries, int count,
                          condition_table *table)
{
    for (const tufa_boundary *boundary = boundaries; count > 0; count--, boundary++) {
        TF_TRY(check_form(sweep, boundary));
        for (int f = 0; f < sweep->problem.stencil.spec.components; f++) {
            if (boundary->components && !(boundary->components >> f & 1))
                continue;
            table->of[tf_place_code(boundary)][f].condition = boundary->condition;
            table->of[tf_place_code(boundary)][f].value =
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
    problem->has_regions = sweep->boundaries.labels != nullptr;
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
    void *rules_copy = nullptr, *pins_copy = nullptr;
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
    TF_TRY(tf_places_check(sweep->grid, sweep->labels, boundaries, count));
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
                     sweep->problem.type, nullptr,     nullptr};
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
