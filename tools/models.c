#include "models.h"

#include <stdio.h>
#include <string.h>

#include "command.h"
#include "flow/parameters.h"
#include "fronts/run.h"

enum {
    SEED_SPACING = 32, /* cells */
    SEED_EDGE = 10,
};

static void start_half_hot(const tufa_box *box, tufa_point cell, float *values)
{
    values[0] = cell.at[0] < (box->hi[0] + 1) / 2;
}

static uint64_t scramble(uint64_t bits)
{
    bits = (bits + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return bits ^ bits >> 29;
}

/* Each tile of a lattice holds one seed, at a place of its own so that the pattern has no symmetry. The
 * central tile's seed is at the centre of the box, so that even a small box has one. */
static bool is_in_seed(const tufa_box *box, tufa_point cell)
{
    const int slack = SEED_SPACING - SEED_EDGE;
    int within[3];
    uint64_t tile = 0;
    bool central = true;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t shifted = cell.at[axis] - box->hi[axis] / 2 + SEED_SPACING / 2;
        within[axis] = (shifted % SEED_SPACING + SEED_SPACING) % SEED_SPACING;
        central = central && shifted == within[axis];
        tile = scramble(tile + (uint32_t)(shifted - within[axis]));
    }
    for (int axis = 0; axis < 3; axis++) {
        const bool centred = central || box->hi[axis] < SEED_SPACING;
        const int first = centred ? slack / 2 : (int)(scramble(tile + axis) % slack);
        if (within[axis] < first || within[axis] >= first + SEED_EDGE)
            return false;
    }
    return true;
}

static void start_with_seeds(const tufa_box *box, tufa_point cell, float *values)
{
    const bool seeded = is_in_seed(box, cell);
    values[0] = seeded ? 0.5f : 1;
    values[1] = seeded ? 0.25f : 0;
}

/* The noise is coarse, so that it outlasts diffusion and the phases soon part. */
static void start_with_noise(const tufa_box *box [[maybe_unused]], tufa_point cell, float *values)
{
    uint64_t bits = 0;
    for (int axis = 0; axis < 3; axis++)
        bits = scramble(scramble(bits + (uint32_t)cell.at[axis] / 2));
    values[0] = (float)(bits >> 40) * 0x1p-24f - 0.5f;
}

static const model models[] = {
    {
        .name = "heat",
        .summary = "diffusion: u += alpha * (sum over active face neighbours of (neighbour - u))",
        .stencil = &tufa_heat,
        .components = {"u"},
        .steps = 1000,
        .parameters = {{"alpha", offsetof(tufa_heat_params, alpha), 0.15,
                        "diffusivity * time step / spacing^2; at most 1/6 in 3D"}},
        .has_inlet = true,
        .start = start_half_hot,
        .start_in_words = "1 in the low-x half of the box and 0 in the rest",
    },
    {
        .name = "gray-scott",
        .summary = "the reaction u + 2v -> 3v with diffusion, which grows spots and labyrinths",
        .stencil = &tufa_gray_scott,
        .components = {"u", "v"},
        .drawn = 1,
        .steps = 3000,
        .parameters =
            {
                {"du", offsetof(tufa_gray_scott_params, du), 0.14, "the diffusivity of u / spacing^2"},
                {"dv", offsetof(tufa_gray_scott_params, dv), 0.07, "the diffusivity of v / spacing^2"},
                {"feed", offsetof(tufa_gray_scott_params, feed), 0.037, "the rate at which u is fed"},
                {"kill", offsetof(tufa_gray_scott_params, kill), 0.06, "the rate at which v decays"},
                {"dt", offsetof(tufa_gray_scott_params, dt), 1, "the time step"},
            },
        .start = start_with_seeds,
        .start_in_words = "u = 1 and v = 0, with scattered seeds of u = 0.5 and v = 0.25",
    },
    {
        .name = "box",
        .summary = "diffusion by the isotropic 27-point Laplacian (9 points in 2D)",
        .stencil = &tufa_box_heat,
        .components = {"u"},
        .steps = 1000,
        .parameters = {{"alpha", offsetof(tufa_box_heat_params, alpha), 0.15,
                        "diffusivity * time step / spacing^2; at most 1/6 in 3D"}},
        .has_inlet = true,
        .start = start_half_hot,
        .start_in_words = "1 in the low-x half of the box and 0 in the rest",
    },
    {
        .name = "allen-cahn",
        .summary = "two phases that part and coarsen: du/dt = kappa laplacian(u) + u - u^3",
        .stencil = &tufa_allen_cahn,
        .components = {"u"},
        .steps = 300,
        .parameters =
            {
                {"kappa", offsetof(tufa_allen_cahn_params, kappa), 1,
                 "fronts are tanh(cells / sqrt(2 kappa))"},
                {"dt", offsetof(tufa_allen_cahn_params, dt), 0.1,
                 "the time step; at most 1 / (2 + 6 kappa) in 3D"},
            },
        .start = start_with_noise,
        .start_in_words = "noise between -0.5 and 0.5",
    },
    {
        .name = "wave",
        .summary = "sound from a Ricker wavelet, eighth order in space; --speed FILE gives a medium",
        .stencil = &tufa_wave,
        .components = {"u", "previous"},
        .steps = 130,
        .parameters =
            {
                {"courant", offsetof(wave_settings, courant), 0.4,
                 "the cells a step at the highest speed; at most 0.452 in 3D"},
                {"wavelength", offsetof(wave_settings, wavelength), 10,
                 "the source's, in cells at the lowest speed"},
                {"amplitude", offsetof(wave_settings, params.amplitude), 1, "the source's; 0 for none"},
                {"layer", offsetof(wave_settings, layer), CHOSEN_TO_FIT,
                 "the absorbing layer's cells; -1 for two wavelengths"},
                {"x", offsetof(wave_settings, at[0]), CHOSEN_TO_FIT,
                 "the source's column; -1 for the middle"},
                {"y", offsetof(wave_settings, at[1]), CHOSEN_TO_FIT, "its row"},
                {"z", offsetof(wave_settings, at[2]), CHOSEN_TO_FIT, "its page"},
            },
        .start_in_words = "silence",
    },
};

const model *find_model(const char *name)
{
    for (int i = 0; i < COUNT_OF(models); i++)
        if (strcmp(name, models[i].name) == 0)
            return &models[i];
    fail(EXIT_BAD_INPUT, "there is no model '%s'; 'tufa run' lists them", name);
}

int count_components(const model *model)
{
    const int declared = model->stencil->spec.components;
    return declared ? declared : 1;
}

static void print_model(const model *model)
{
    printf("%-12s%s\n", model->name, model->summary);
    for (const model_parameter *parameter = model->parameters; parameter->name; parameter++)
        printf("%12s%-11s= %-7g%s\n", "", parameter->name, parameter->initial, parameter->help);
}

static json_t *model_to_json(const model *model)
{
    const model_params defaults = set_parameters(model, &(text_list){});
    return json_pack("{s:s, s:s, s:o}", "name", model->name, "summary", model->summary, "parameters",
                     settings_to_json(model->parameters, &defaults));
}

void list_models(bool json)
{
    if (!json) {
        for (int i = 0; i < COUNT_OF(models); i++)
            print_model(&models[i]);
        print_flow_model();
        print_front_models();
        return;
    }
    json_t *list = json_array();
    for (int i = 0; i < COUNT_OF(models); i++)
        json_array_append_new(list, model_to_json(&models[i]));
    json_array_append_new(list, flow_model_to_json());
    append_front_models(list);
    print_json(json_pack("{s:o}", "models", list));
}

model_params set_parameters(const model *model, const text_list *settings)
{
    model_params params = {};
    apply_settings(model->name, model->parameters, settings, &params);
    return params;
}
