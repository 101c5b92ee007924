#include "pictures.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "command.h"

static void name_picture(picture *picture, const picture_options *options)
{
    const char *path = options->path, *dot = strrchr(path, '.');
    const char *ending = dot && strcasecmp(dot, ".png") == 0 ? dot : path + strlen(path);
    const char tag[] = {'-', "xyz"[picture->slice.axis], '\0'};
    if (snprintf(picture->path, sizeof picture->path, "%.*s%s%s", (int)(ending - path), path,
                 options->slice.axis == ALL_AXES ? tag : "", ending) >= (int)sizeof picture->path)
        fail(EXIT_BAD_INPUT, "the picture's name is too long");
}

picture_list plan_pictures(const picture_options *options, const tufa_volume *volume, const char *input)
{
    picture_list list = {0};
    for (int axis = 0; options->path && axis < 3; axis++) {
        if (options->slice.axis != axis && options->slice.axis != ALL_AXES)
            continue;
        picture *picture = &list.items[list.count++];
        picture->slice = options->slice;
        picture->slice.axis = axis;
        name_picture(picture, options);
        check(volume->context, tufa_slice_check(volume->context, &picture->slice, &volume->array.box));
        check_distinct(picture->path, input);
        check_writable(picture->path);
    }
    return list;
}

json_t *report_picture(const picture *drawn)
{
    const tufa_slice *slice = &drawn->slice;
    const char axis[] = {"xyz"[slice->axis], '\0'};
    say("wrote %s: layer %s = %d, from %.6g (dark blue) to %.6g (yellow)", drawn->path, axis, slice->layer,
        slice->range.lo, slice->range.hi);
    /* A name that is not UTF-8 has no JSON string, and becomes null. */
    return json_pack("{s:o?, s:s, s:i, s:i, s:[ff], s:i}", "file", json_string(drawn->path), "axis", axis,
                     "layer", slice->layer, "component", slice->component, "range", slice->range.lo,
                     slice->range.hi, "zoom", slice->zoom);
}

const char *parse_range(const char *text, void *target)
{
    tufa_range *range = target;
    const bool valid = scan_range(&text, range) && !*text && range->lo < range->hi;
    return valid && isfinite(range->lo) && isfinite(range->hi) ? NULL : "LO:HI, with LO below HI";
}
