/* tufa slice: a picture of a volume or a saved field. */
#include "command.h"
#include "geometry.h"
#include "pictures.h"

static json_t *draw(const geometry_options *geometry, const picture_options *options)
{
    tufa_context *context = open_host_context();
    tufa_volume *volume = load_volume(context, geometry);
    tufa_volume *mask = geometry->phase.count ? select_phase(volume, geometry) : nullptr;
    picture_list pictures = plan_pictures(options, volume, geometry->source);
    json_t *drawn = json_array();
    for (picture *picture = pictures.items; picture < pictures.items + pictures.count; picture++) {
        check(context, tufa_volume_save_png(volume, mask, picture->path, &picture->slice, &picture->slice));
        json_array_append_new(drawn, report_picture(picture));
    }
    tufa_volume_destroy(mask);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
    return json_pack("{s:o}", "pictures", drawn);
}

int command_slice(int argc, char **argv)
{
    geometry_options geometry = GEOMETRY_DEFAULTS;
    picture_options picture = {.slice = tufa_slice_defaults()};
    bool json = false;
    const option_spec options[] = {
        {"output", "OUT.png", "the picture to write", parse_text, &picture.path},
        PICTURE_OPTIONS(&picture),
        PHASE_OPTION(&geometry),
        VOLUME_OPTIONS(&geometry),
        JSON_OPTION(&json),
    };
    const command_spec command = {
        "slice FILE -o OUT.png [OPTION...]",
        "Draws one layer of a volume or a saved field, by default the middle one along z.\n"
        "Cells that hold NaN, or lie outside a given --phase, are grey.\n\n"
        "  tufa slice rock.tif --axis y --layer 100 -o rock.png",
        options,
        COUNT_OF(options),
        1,
    };
    geometry.source = argv[parse_command_line(&command, argc, argv)];
    if (!geometry.source || !picture.path)
        fail(EXIT_BAD_INPUT, "usage: tufa %s", command.usage);

    json_t *report = draw(&geometry, &picture);
    if (json)
        print_json(report);
    else
        json_decref(report);
    return EXIT_ANSWERED;
}
