/* The force laws, and their parameters. */
#include <stdio.h>
#include <string.h>

#include "job.h"

// clang-format off
#define AT(member) offsetof(particle_params, member)
#define SUMMATION_PARAMETERS \
    {"accuracy", AT(accuracy), NAN, "the relative error of the forces (default: 1e-3)"}, \
    {"opening_angle", AT(opening_angle), NAN, "in place of an accuracy, up to 1"}
#define SCENE_PARAMETERS \
    {"seed", AT(seed), NAN, "for --generate: a whole number (default: 0)"}, \
    {"density", AT(density), NAN, "for a cube or lattice: particles in a unit volume, in place of --box"}, \
    {"temperature", AT(temperature), NAN, "for a cube or lattice: of the random velocities"}, \
    {"jitter", AT(jitter), NAN, "for a lattice: the most that a particle leaves its site, in cell edges"}
// clang-format on

static const model_parameter gravity_parameters[] = {
    {"G", AT(constant), 1, "the gravitational constant"},
    {"softening", AT(softening), 0, "Plummer's softening length"},
    {"dt", AT(dt), 0.01, "the time step"},
    SUMMATION_PARAMETERS,
    SCENE_PARAMETERS,
    {0},
};

static const model_parameter dipole_parameters[] = {
    {"prefactor", AT(prefactor), 1, "mu0 / 4 pi"},
    {"inertia", AT(inertia), 1, "each particle's moment of inertia"},
    {"dt", AT(dt), 0.001, "the time step"},
    SUMMATION_PARAMETERS,
    SCENE_PARAMETERS,
    {0},
};

static const model_parameter lj_parameters[] = {
    {"epsilon", AT(epsilon), 1, "the well's depth"},
    {"sigma", AT(sigma), 1, "the distance at which the potential is 0"},
    {"dt", AT(dt), NAN, "the time step (default: 0.005 sigma / sqrt(epsilon))"},
    {"skin", AT(skin), NAN, "how far neighbours are listed past the cutoff (default: 0.12 cutoffs)"},
    SCENE_PARAMETERS,
    {0},
};

static tufa_summation summation_of(const particle_job *job)
{
    return (tufa_summation){.accuracy = given_or(job->params.accuracy, 0),
                            .opening_angle = given_or(job->params.opening_angle, 0),
                            .direct = sums_directly(job)};
}

static tufa_status compute_gravity(particle_job *job, bool measure)
{
    (void)measure;
    const tufa_gravity_options options = {job->params.constant, job->params.softening, summation_of(job)};
    const tufa_status status = tufa_gravity_compute(job->particles, &options, &job->long_range);
    job->potential_energy = job->long_range.energy;
    return status;
}

static tufa_status compute_dipoles(particle_job *job, bool measure)
{
    (void)measure;
    const tufa_dipole_options options = {job->params.prefactor, summation_of(job)};
    const tufa_status status = tufa_dipoles_compute(job->particles, &options, &job->long_range);
    job->potential_energy = job->long_range.energy;
    return status;
}

static tufa_status compute_lj(particle_job *job, bool measure)
{
    const tufa_status status = tufa_lj_compute(job->lj, measure ? &job->pairs : nullptr);
    const double attraction = pow(job->params.sigma / job->cutoff, 6);
    job->potential_energy = job->pairs.energy;
    job->cutoff_energy = (double)job->pairs.pairs * 4 * job->params.epsilon * attraction * (attraction - 1);
    return status;
}

static const force_law laws[] = {
    {"gravity", "Newton's gravity, with open boundaries", gravity_parameters, .cost = 3500,
     .gpu_latency = 1e6, .compute = compute_gravity},
    {"dipoles", "point magnetic dipoles, with open boundaries", dipole_parameters, .dipolar = true,
     .cost = 9000, .gpu_latency = 1e6, .compute = compute_dipoles},
    {"lj", "the Lennard-Jones potential, truncated and not shifted", lj_parameters, .short_range = true,
     .cost = 350, .gpu_latency = 5e4, .compute = compute_lj},
};

const force_law *find_law(const char *name)
{
    for (int i = 0; i < COUNT_OF(laws); i++)
        if (strcmp(name, laws[i].name) == 0)
            return &laws[i];
    fail(EXIT_BAD_INPUT, "there is no force '%s': choose gravity, dipoles or lj", name);
}

static void print_law(const force_law *law)
{
    printf("%-10s%s\n", law->name, law->summary);
    for (const model_parameter *parameter = law->parameters; parameter->name; parameter++) {
        char initial[32] = "";
        if (!isnan(parameter->initial))
            snprintf(initial, sizeof initial, " (default: %g)", parameter->initial);
        printf("%10s%-15s%s%s\n", "", parameter->name, parameter->help, initial);
    }
}

static json_t *law_to_json(const force_law *law)
{
    particle_params defaults;
    apply_settings(law->name, law->parameters, &(text_list){}, &defaults);
    return json_pack("{s:s, s:s, s:o}", "name", law->name, "summary", law->summary, "parameters",
                     settings_to_json(law->parameters, &defaults));
}

void list_laws(bool json)
{
    json_t *list = json ? json_array() : nullptr;
    for (int i = 0; i < COUNT_OF(laws); i++) {
        if (json)
            json_array_append_new(list, law_to_json(&laws[i]));
        else
            print_law(&laws[i]);
    }
    if (json)
        print_json(json_pack("{s:o}", "models", list));
}

/* The library would take 0 for the default. */
static void check_range(const model_parameter *parameter, double value)
{
    static const char *const may_be_zero[] = {"softening", "opening_angle", "skin",
                                              "seed",      "temperature",   "jitter"};
    int index;
    const bool from_zero = find_name(parameter->name, may_be_zero, COUNT_OF(may_be_zero), &index);
    if (parameter->offset == AT(dt) && value == 0)
        fail(EXIT_BAD_INPUT, "dt must not be 0; --steps 0 only evaluates");
    if (parameter->offset != AT(dt) && (from_zero ? value < 0 : value <= 0))
        fail(EXIT_BAD_INPUT, "%s must be %s, unlike %g", parameter->name, from_zero ? "0 or more" : "above 0",
             value);
}

void settle_parameters(particle_job *job)
{
    const force_law *law = job->law;
    const particle_options *options = job->options;
    particle_params *params = &job->params;
    apply_settings(law->name, law->parameters, &options->settings, params);
    for (const model_parameter *parameter = law->parameters; parameter->name; parameter++)
        check_range(parameter, parameter_value(parameter, params));
    if (law->short_range) {
        if (options->direct)
            fail(EXIT_BAD_INPUT,
                 "--direct is for gravity and dipoles: lj takes every pair within the cutoff");
        params->dt = given_or(params->dt, 0.005 * params->sigma / sqrt(params->epsilon));
        job->cutoff = options->cutoff > 0 ? options->cutoff : 2.5 * params->sigma;
    } else if (options->cutoff > 0) {
        fail(EXIT_BAD_INPUT, "--cutoff is for lj: %s sums over all distances", law->name);
    } else if (options->direct + !isnan(params->accuracy) + !isnan(params->opening_angle) > 1) {
        fail(EXIT_BAD_INPUT, "give only one of --direct, accuracy and opening_angle");
    }
}

tufa_lj *open_lj(const particle_job *job, const tufa_verlet_options *reach, const tufa_lj_options *options)
{
    tufa_verlet_list *list;
    tufa_lj *lj;
    check(job->context, tufa_verlet_list_create(job->particles, reach, &list));
    check(job->context, tufa_lj_create(list, options, &lj));
    tufa_verlet_list_destroy(list);
    return lj;
}

void open_law(particle_job *job)
{
    if (!job->law->short_range)
        return;
    const double skin =
        job->params.skin == 0 || !job->options->steps ? TUFA_NO_SKIN : given_or(job->params.skin, 0);
    const tufa_verlet_options reach = {job->cutoff, skin, job->domain};
    const tufa_lj_options options = {.epsilon = job->params.epsilon, .sigma = job->params.sigma};
    job->lj = open_lj(job, &reach, &options);
}
