#include "pictures.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "command.h"

void tag_path(char tagged[PATH_MAX], const char *path, const char *extension, const char *tag)
{
    const char *dot = strrchr(path, '.');
    const char *ending = dot && strcasecmp(dot, extension) == 0 ? dot : path + strlen(path);
    if (snprintf(tagged, PATH_MAX, "%.*s%s%s", (int)(ending - path), path, tag, ending) >= PATH_MAX)
        fail(EXIT_BAD_INPUT, "the name %s is too long", path);
}

const char *axis_tag(int chosen, int axis)
{
    static const char *const tags[] = {"-x", "-y", "-z"};
    return chosen == ALL_AXES ? tags[axis] : "";
}

int view_showing(int axis)
{
    return axis == 2 ? 1 : 2;
}

picture_list plan_pictures(const picture_options *options, const tufa_volume *volume, const char *input)
{
    picture_list list = {};
    for (int axis = 0; options->path && axis < 3; axis++) {
        if (options->slice.axis != axis && options->slice.axis != ALL_AXES)
            continue;
        picture *picture = &list.items[list.count++];
        picture->slice = options->slice;
        picture->slice.axis = axis;
        tag_path(picture->path, options->path, ".png", axis_tag(options->slice.axis, axis));
        check(volume->context, tufa_slice_check(volume->context, &picture->slice, &volume->array.box));
        check_distinct(picture->path, input);
        check_writable(picture->path, ".png");
    }
    return list;
}

json_t *report_picture(const picture *drawn)
{
    const tufa_slice *slice = &drawn->slice;
    const char *axis = axis_name(slice->axis);
    say("wrote %s: layer %s = %d, from %.6g (dark blue) to %.6g (yellow)", drawn->path, axis, slice->layer,
        slice->range.lo, slice->range.hi);
    return json_pack("{s:o, s:s, s:i, s:i, s:[ff], s:i}", "file", text_to_json(drawn->path), "axis", axis,
                     "layer", slice->layer, "component", slice->component, "range", slice->range.lo,
                     slice->range.hi, "zoom", slice->zoom);
}

const char *parse_range(const char *text, void *target)
{
    tufa_range *range = target;
    const bool valid = scan_range(&text, range) && !*text && range->lo < range->hi;
    return valid && isfinite(range->lo) && isfinite(range->hi) ? nullptr : "LO:HI, with LO below HI";
}
