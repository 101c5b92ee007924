#include "samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const bench_sample samples[] = {
    /* Sandstone (Dong & Blunt 2009). The tortuosity is TauFactor's, at a tolerance of 3e-4, and the
     * permeability is the published 1360 mD, with voxels of 5.345 um. */
    {"berea", "berea.tif", "berea.zip", .pore = 0, .axis = 0,
     .known = {{4.5475, 3e-4, false}, {0.04698, 0.25, .other_scheme = true}}},
    /* TauFactor's example of a cathode. The value is from conjugate gradients in double, to 1e-7. */
    {"electrode", "electrode.tiff", nullptr, .pore = 0, .axis = 2, .known = {{2.07724, 1e-4, false}}},
    /* TauFactor's own benchmark, with its published value (Kench, Squires & Cooper 2023). */
    {"taufactor500", "TF-500x500x500-1x2x6-v3.tiff", "taufactor500.zip", .pore = 255, .axis = 2,
     .known = {{4.2431, 3e-4, false}}},
};

const bench_sample *bench_find_sample(const char *name)
{
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
        if (strcmp(name, samples[i].name) == 0)
            return &samples[i];
    return nullptr;
}

static bool locate(const char *file, char path[PATH_MAX])
{
    static const char *const places[] = {"", "volumes/"};
    const char *folder = getenv("TUFA_DATA");
    for (size_t i = 0; folder && i < sizeof places / sizeof *places; i++) {
        snprintf(path, PATH_MAX, "%s/%s%s", folder, places[i], file);
        if (access(path, R_OK) == 0)
            return true;
    }
    return false;
}

bool bench_locate_sample(const bench_sample *sample, char path[PATH_MAX])
{
    return locate(sample->file, path);
}

bench_reason bench_explain_absence(const bench_sample *sample)
{
    bench_reason reason;
    char path[PATH_MAX];
    if (!getenv("TUFA_DATA"))
        snprintf(reason.text, sizeof reason.text, "TUFA_DATA is not set; it should name a folder with %s",
                 sample->file);
    else if (sample->archive && locate(sample->archive, path))
        snprintf(reason.text, sizeof reason.text, "$TUFA_DATA has %s but not %s; unzip it", sample->archive,
                 sample->file);
    else
        snprintf(reason.text, sizeof reason.text, "%s is not in $TUFA_DATA or its volumes folder",
                 sample->file);
    return reason;
}
