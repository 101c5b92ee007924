#include "boundaries.h"

#include <math.h>

#include "command.h"

static bool scan_place(const char **text, boundary_list *list, tufa_boundary *boundary)
{
    static const char *const names[] = {
        [TUFA_AT_INACTIVE] = "walls", [TUFA_AT_X_LOW] = "x-", [TUFA_AT_X_HIGH] = "x+", [TUFA_AT_Y_LOW] = "y-",
        [TUFA_AT_Y_HIGH] = "y+",      [TUFA_AT_Z_LOW] = "z-", [TUFA_AT_Z_HIGH] = "z+",
    };
    for (boundary->place = 0; boundary->place < TUFA_AT_REGION; boundary->place++)
        if (scan_word(text, names[boundary->place]))
            return true;
    boundary->label = ++list->region_count;
    return scan_word(text, "label:") && scan_range(text, &list->regions[boundary->label - 1]);
}

static bool add_boundary(boundary_list *list, const char *text, int components)
{
    tufa_boundary boundary = {.condition = TUFA_FIXED_VALUE};
    if (!scan_place(&text, list, &boundary))
        return false;
    for (int f = 0; f < components; f++) {
        if (!scan_word(&text, f ? "," : "=") || !scan_number(&text, &boundary.value) || isinf(boundary.value))
            return false;
        boundary.components = UINT64_C(1) << f;
        list->items[list->count++] = boundary;
    }
    return !*text;
}

boundary_list parse_boundaries(const model *model, const text_list *fixes)
{
    const int components = count_components(model);
    boundary_list list = {};
    for (int i = 0; i < fixes->count; i++)
        if (!add_boundary(&list, fixes->items[i], components))
            fail(EXIT_BAD_INPUT,
                 "--fix takes x-, x+, y-, y+, z-, z+, walls or label:V, then '=' and for %s %d finite "
                 "value%s, "
                 "not '%s'",
                 model->name, components, components > 1 ? "s between commas" : "", fixes->items[i]);
    return list;
}

/* The library would name the region by its number, which the user has never seen. */
static void check_is_active(const tufa_range *values, const tufa_volume *inside, const tufa_volume *mask)
{
    const uint8_t *is_inside = inside->array.data, *is_active = mask->array.data;
    for (int64_t i = 0, cells = tufa_box_volume(&mask->array.box); i < cells; i++)
        if (is_inside[i] && is_active[i])
            return;
    fail(EXIT_BAD_INPUT,
         "--fix label:%g matches no cell: the geometry must hold that label, and --phase include it",
         values->lo);
}

tufa_volume *label_regions(const boundary_list *boundaries, const tufa_volume *geometry,
                           const tufa_volume *mask)
{
    tufa_volume *labels = nullptr;
    for (int region = 0; region < boundaries->region_count; region++) {
        tufa_volume *inside;
        check(geometry->context, tufa_volume_select(geometry, &boundaries->regions[region], 1, &inside));
        check_is_active(&boundaries->regions[region], inside, mask);
        if (!labels) {
            labels = inside; /* true is label 1 */
            continue;
        }
        uint8_t *label = labels->array.data;
        const uint8_t *is_inside = inside->array.data;
        for (int64_t i = 0, cells = tufa_box_volume(&inside->array.box); i < cells; i++)
            label[i] = is_inside[i] ? region + 1 : label[i];
        tufa_volume_destroy(inside);
    }
    return labels;
}
