#include "edit/model.h"

#include <math.h>
#include <string.h>

static const tufa_type types[MODEL_FIELDS] = {TUFA_F32, TUFA_F64, TUFA_F16, TUFA_I32, TUFA_U8};

/* Searching is slow in the model, so the scene picks one field to do it. */
static tufa_filling filling_of(const edit_model *model, int field, int component)
{
    return (tufa_filling){7 * field * component, component && field == model->scene.cells % MODEL_FIELDS};
}

static void draw_values(edit_model *model)
{
    for (int f = 0; f < MODEL_FIELDS; f++) {
        free(model->values[f]);
        model->values[f] =
            scene_random_values(&model->scene, types[f], MODEL_COMPONENTS, random_bits(&model->random));
        const tufa_dense array = scene_array(&model->scene, model->values[f], TUFA_F64, MODEL_COMPONENTS);
        ASSERT_OK(model->context, tufa_field_import(model->fields[f], 0, &array));
    }
}

edit_model model_make(tufa_context *context, const scene_spec *spec, bool unbounded)
{
    edit_model model = {scene_make(spec), .context = context};
    const tufa_grid_options *bounded = &model.scene.options;
    const tufa_grid_options options =
        unbounded ? (tufa_grid_options){bounded->dims, .unbounded = true} : *bounded;
    const tufa_dense mask = scene_array(&model.scene, model.scene.active, TUFA_U8, 1);
    ASSERT_OK(context, tufa_grid_from_mask(context, &options, &mask, &model.grid));
    if (unbounded)
        ASSERT_OK(context, tufa_grid_from_boxes(context, bounded, &bounded->box, 1, &model.window));
    for (int f = 0; f < MODEL_FIELDS; f++) {
        ASSERT_OK(context, tufa_field_create(model.grid, types[f], MODEL_COMPONENTS, &model.fields[f]));
        if (f > 0 || filling_of(&model, f, 1).from_nearest)
            ASSERT_OK(context, tufa_field_set_filling(model.fields[f], 1, filling_of(&model, f, 1)));
    }
    model.random = model.scene.cells;
    draw_values(&model);
    return model;
}

void model_free(edit_model *model)
{
    for (int f = 0; f < MODEL_FIELDS; f++) {
        tufa_field_destroy(model->fields[f]);
        free(model->values[f]);
    }
    tufa_grid_destroy(model->grid);
    tufa_grid_destroy(model->window);
    scene_free(&model->scene);
}

void model_assert_current(const edit_model *model)
{
    const scene *scene = &model->scene;
    ASSERT_OK(model->context, tufa_grid_validate(model->grid));
    cr_assert_eq(tufa_grid_active_count(model->grid), scene_active_count(scene), "on %s", scene->name);
    double *actual = test_allocate(MODEL_COMPONENTS * scene->cells, sizeof *actual);
    const tufa_dense array = scene_array(scene, actual, TUFA_F64, MODEL_COMPONENTS);
    for (int f = 0; f < MODEL_FIELDS; f++) {
        ASSERT_OK(model->context, tufa_field_export(model->fields[f], 0, &array, NAN));
        scene_assert_close(scene, MODEL_COMPONENTS, actual, model->values[f], 0, tufa_type_name(types[f]));
    }
    free(actual);
}

static int32_t draw_below(edit_model *model, int64_t count)
{
    return (int32_t)(random_bits(&model->random) % count);
}

/* Within `margin` of the scene's box. */
static tufa_box draw_box(edit_model *model, int margin)
{
    tufa_box box = model->scene.options.box;
    for (int axis = 0; axis < 3 && axis < model->scene.options.dims; axis++) {
        const int64_t extent = tufa_box_extent(&box, axis) + 2 * margin;
        const int32_t length = 1 + draw_below(model, extent);
        box.lo[axis] += draw_below(model, extent - length + 1) - margin;
        box.hi[axis] = box.lo[axis] + length;
    }
    return box;
}

static void draw_cells(edit_model *model, edit *edit)
{
    const scene *scene = &model->scene;
    edit->count = draw_below(model, MOST_LISTED_CELLS + 1);
    for (int i = 0; i < edit->count; i++) {
        edit->cells[i] =
            i % 7 == 6 ? edit->cells[i - 3] : scene_point(scene, draw_below(model, scene->cells));
        const int axis = draw_below(model, 3);
        if (scene->options.periodic[axis] || edit->kind == REMOVE_CELLS)
            edit->cells[i].at[axis] +=
                (draw_below(model, 5) - 2) * (int32_t)tufa_box_extent(&scene->options.box, axis);
    }
}

/* Half of them have blocks that coincide with a bounded model's. */
static void draw_other_grid(edit_model *model, edit *edit)
{
    static const char *const wraps[] = {"", "x", "yz"};
    const bool aligned = draw_below(model, 2);
    const tufa_box *box = edit->kind == INTERSECT ? &model->scene.options.box : &edit->box;
    scene_spec spec = {.pattern = draw_below(model, NO_CELL + 1), .periodic = wraps[draw_below(model, 3)]};
    for (int axis = 0; axis < 3 && axis < model->scene.options.dims; axis++) {
        spec.origin[axis] = aligned ? model->scene.options.box.lo[axis]
                                    : box->lo[axis] - (edit->kind == INTERSECT ? draw_below(model, 9) : 0);
        spec.size[axis] = box->hi[axis] > spec.origin[axis] ? box->hi[axis] - spec.origin[axis] : 1;
    }
    edit->other = scene_make(&spec);
    edit->other_grid = scene_grid(&edit->other, model->context);
}

edit edit_make(edit_model *model, edit_kind kind)
{
    edit made = {kind, .field = draw_below(model, MODEL_FIELDS)};
    draw_cells(model, &made);
    made.box = draw_box(model, kind == ADD_BOX || kind == UNITE ? 0 : 9);
    made.reach.shape = draw_below(model, 2) ? TUFA_BOX : TUFA_STAR;
    made.reach.radius = draw_below(model, draw_below(model, 2) ? 3 : TUFA_MAX_EDIT_RADIUS + 1);

    const double unit = tufa_type_is_real(types[made.field]) ? 1.0 / 256 : 1;
    const double lo = draw_below(model, 200), width = draw_below(model, draw_below(model, 2) ? 2 : 100);
    made.selection = (tufa_selection){model->fields[made.field], draw_below(model, MODEL_COMPONENTS),
                                      lo * unit, (lo + width) * unit, draw_below(model, 5) == 0};
    if (kind >= UNITE)
        draw_other_grid(model, &made);
    return made;
}

void edit_free(edit *edit)
{
    tufa_grid_destroy(edit->other_grid);
    scene_free(&edit->other);
}

static bool is_striped(int32_t x, int32_t y, int32_t z, void *user)
{
    return (x + 2 * y + 3 * z) / 11 % (2 + *(const int *)user) == 0;
}

tufa_status edit_perform(const edit_model *model, const edit *edit)
{
    tufa_grid *grid = model->grid;
    switch (edit->kind) {
    case ADD_CELLS: return tufa_grid_add_cells(grid, edit->cells, edit->count, TUFA_HOST_MEMORY);
    case REMOVE_CELLS: return tufa_grid_remove_cells(grid, edit->cells, edit->count, TUFA_HOST_MEMORY);
    case ADD_BOX: return tufa_grid_add_box(grid, &edit->box);
    case REMOVE_BOX: return tufa_grid_remove_box(grid, &edit->box);
    case REMOVE_SELECTED: return tufa_grid_remove_selected(grid, &edit->selection);
    case REMOVE_IF: return tufa_grid_remove_if(grid, is_striped, (void *)&edit->field);
    case DILATE: return tufa_grid_dilate(grid, edit->reach);
    case ERODE: return tufa_grid_erode(grid, edit->reach);
    case KEEP_NEAR: return tufa_grid_keep_near(grid, &edit->selection, edit->reach);
    case UNITE: return tufa_grid_unite(grid, edit->other_grid);
    case INTERSECT: return tufa_grid_intersect(grid, edit->other_grid);
    default: return tufa_grid_subtract(grid, edit->other_grid);
    }
}

/* Marks the cells within reach of a marked one. Cells past the faces count as `outside`. */
static void spread(const scene *scene, tufa_reach reach, bool outside, uint8_t *marks)
{
    uint8_t *sources = test_allocate(scene->cells, 1);
    for (int axis = 0; axis < scene->options.dims; axis++) {
        if (axis == 0 || reach.shape == TUFA_BOX)
            memcpy(sources, marks, scene->cells);
        for (int64_t i = 0; i < scene->cells; i++)
            for (int step = -reach.radius; step <= reach.radius && !marks[i]; step++) {
                tufa_point cell = scene_point(scene, i);
                cell.at[axis] += step;
                const int64_t index = scene_index(scene, cell);
                marks[i] = index == OUTSIDE ? outside : sources[index];
            }
    }
    free(sources);
}

uint8_t *scene_padding(const scene *scene, tufa_reach reach)
{
    uint8_t *padding = test_allocate(scene->cells, 1);
    for (int64_t i = 0; i < scene->cells; i++)
        padding[i] = !scene->active[i];
    spread(scene, reach, true, padding);
    return padding;
}

/* Whether the edit's arguments name a cell. */
static bool names(const edit_model *model, const edit *edit, int64_t index)
{
    const tufa_point cell = scene_point(&model->scene, index);
    const int32_t x = cell.at[0], y = cell.at[1], z = cell.at[2];
    const tufa_selection *selection = &edit->selection;
    const double value = model->values[edit->field][selection->component * model->scene.cells + index];
    switch (edit->kind) {
    case ADD_BOX:
    case REMOVE_BOX: return tufa_box_contains(&edit->box, x, y, z);
    case REMOVE_SELECTED:
    case KEEP_NEAR:
        return model->scene.active[index] &&
               (value >= selection->lo && value <= selection->hi) != selection->outside;
    case REMOVE_IF: return is_striped(x, y, z, (void *)&edit->field);
    case DILATE: return model->scene.active[index];
    case UNITE:
    case INTERSECT:
    case SUBTRACT:
        return tufa_box_contains(&edit->other.options.box, x, y, z) && scene_is_active(&edit->other, cell);
    default: return false;
    }
}

static uint8_t *cells_after(const edit_model *model, const edit *edit)
{
    const scene *scene = &model->scene;
    const edit_kind kind = edit->kind;
    uint8_t *cells = kind == ERODE ? scene_padding(scene, edit->reach) : test_allocate(scene->cells, 1);
    for (int64_t i = 0; i < scene->cells; i++)
        cells[i] |= names(model, edit, i);
    for (int i = 0; i < edit->count && kind <= REMOVE_CELLS; i++)
        if (scene_index(scene, edit->cells[i]) != OUTSIDE)
            cells[scene_index(scene, edit->cells[i])] = true;
    if (kind == DILATE || kind == KEEP_NEAR) {
        spread(scene, edit->reach, false, cells);
        return cells;
    }
    const bool adds = kind == ADD_CELLS || kind == ADD_BOX || kind == UNITE;
    for (int64_t i = 0; i < scene->cells; i++)
        cells[i] = adds ? scene->active[i] || cells[i] : scene->active[i] && cells[i] == (kind == INTERSECT);
    return cells;
}

/* Any of the nearest old cells will do, so this prefers the one that the library `chose`. */
static double nearest_value(const scene *scene, const double *values, int64_t index, double chose,
                            double fallback)
{
    const tufa_point cell = scene_point(scene, index);
    const int r = TUFA_MAX_RADIUS, ry = scene->options.dims > 1 ? r : 0, rz = scene->options.dims > 2 ? r : 0;
    int least = INT32_MAX;
    double value = fallback;
    for (int z = -rz; z <= rz; z++)
        for (int y = -ry; y <= ry; y++)
            for (int x = -r; x <= r; x++) {
                const int square = x * x + y * y + z * z;
                const int64_t other =
                    square > least ? OUTSIDE : scene_index(scene, scene_moved(scene, cell, x, y, z));
                if (other != OUTSIDE && scene->active[other] && (square < least || values[other] == chose)) {
                    least = square;
                    value = values[other];
                }
            }
    return value;
}

static void fill_new_cells(edit_model *model, const uint8_t *after, int field)
{
    const scene *scene = &model->scene;
    double *actual = test_allocate(MODEL_COMPONENTS * scene->cells, sizeof *actual);
    scene_read(scene, model->fields[field], actual);
    for (int c = 0; c < MODEL_COMPONENTS; c++) {
        const tufa_filling filling = filling_of(model, field, c);
        double *values = model->values[field] + c * scene->cells;
        for (int64_t i = 0; i < scene->cells; i++)
            if (after[i] && !scene->active[i])
                values[i] = filling.from_nearest
                                ? nearest_value(scene, values, i, actual[c * scene->cells + i], filling.value)
                                : filling.value;
    }
    free(actual);
}

void model_follow(edit_model *model, const edit *edit)
{
    if (model->window)
        ASSERT_OK(model->context, tufa_grid_intersect(model->grid, model->window));
    uint8_t *after = cells_after(model, edit);
    for (int f = 0; f < MODEL_FIELDS; f++)
        fill_new_cells(model, after, f);
    free(model->scene.active);
    model->scene.active = after;
    cr_assert_eq(tufa_grid_active_count(model->grid), scene_active_count(&model->scene),
                 "edit %d, shape %d, radius %d on %s", edit->kind, edit->reach.shape, edit->reach.radius,
                 model->scene.name);
    model_assert_current(model);
    draw_values(model);
}
