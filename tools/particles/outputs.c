/* A job's files and its report. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "../pictures.h"
#include "job.h"

/* Whether there is a picture along this axis, and if so its name. */
static bool name_picture(const particle_options *options, int axis, char path[PATH_MAX])
{
    if (!options->png || (options->axis != axis && options->axis != ALL_AXES))
        return false;
    tag_path(path, options->png, ".png", axis_tag(options->axis, axis));
    return true;
}

static bool ends_in(const char *path, const char *extension)
{
    const char *dot = path ? strrchr(path, '.') : nullptr;
    return dot && strcasecmp(dot, extension) == 0;
}

void check_particle_outputs(const particle_options *options)
{
    json_t *files = json_object();
    claim_input(files, options->input);
    claim_output(files, options->save);
    check_writable(options->save, ends_in(options->save, ".npy") ? ".npy" : ".csv");
    char path[PATH_MAX];
    for (int axis = 0; axis < 3; axis++)
        if (name_picture(options, axis, path)) {
            claim_output(files, path);
            check_writable(path, ".png");
        }
    json_decref(files);
}

/* Columns that the run left alone stay as they were read, whatever its precision. */
static void export_particles(const particle_job *job)
{
    const bool generated = !job->options->input, moved = generated || job->options->steps > 0;
    const bool dipolar = job->law->dipolar, turned = dipolar && job->options->steps > 0;
    const struct {
        tufa_attribute attribute;
        bool wanted;
    } columns[] = {
        {TUFA_MASS, generated},          {TUFA_VELOCITY, moved}, {TUFA_DIPOLE, dipolar && moved},
        {TUFA_ANGULAR_VELOCITY, turned}, {TUFA_FORCE, true},     {TUFA_TORQUE, dipolar},
    };
    if (moved)
        export_positions(job);
    for (int i = 0; i < COUNT_OF(columns); i++)
        if (columns[i].wanted)
            check(job->context, tufa_particles_export(job->particles, columns[i].attribute, job->table));
}

static void save_particles(particle_job *job)
{
    const char *path = job->options->save;
    if (!job->table)
        check(job->host, tufa_table_create(job->host, tufa_particles_count(job->particles), &job->table));
    export_particles(job);
    tufa_table_facts *facts = tufa_table_access_facts(job->table);
    facts->energy = job->potential_energy;
    if (job->law->short_range)
        facts->domain = job->domain;
    check(job->host, tufa_table_save(job->table, path));
    say("wrote %s", path);
    if (is_periodic(&facts->domain) && !ends_in(path, ".xyz") && !ends_in(path, ".extxyz"))
        say("only an .xyz file holds the box; this one's first edge is %.17g", facts->domain.edges[0][0]);
}

static bool is_upright(const tufa_domain *domain)
{
    for (int i = 0; i < 9; i++)
        if (i / 3 != i % 3 && domain->edges[i / 3][i % 3] != 0)
            return false;
    return true;
}

static json_t *draw_particles(const particle_job *job, int axis, const char *path)
{
    tufa_projection drawn = {.axis = axis};
    for (int a = 0; a < 3; a++)
        drawn.period[a] = job->domain.periodic[a] && is_upright(&job->domain) ? job->domain.edges[a][a] : 0;
    check(job->context, tufa_particles_save_png(job->particles, path, &drawn));
    const int sides[2] = {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2};
    for (int side = 0; side < 2; side++) {
        drawn.view[side].lo += job->origin[sides[side]];
        drawn.view[side].hi += job->origin[sides[side]];
    }
    say("wrote %s: %s from %.8g to %.8g across, %s from %.8g to %.8g down; "
        "mass a unit area from %.3g (dark blue) to %.3g (yellow), on a log scale",
        path, axis_name(sides[0]), drawn.view[0].lo, drawn.view[0].hi, axis_name(sides[1]), drawn.view[1].lo,
        drawn.view[1].hi, drawn.range.lo, drawn.range.hi);
    return json_pack("{s:o, s:s, s:[[ff][ff]], s:[oo]}", "file", text_to_json(path), "axis", axis_name(axis),
                     "view", drawn.view[0].lo, drawn.view[0].hi, drawn.view[1].lo, drawn.view[1].hi, "range",
                     number_to_json(drawn.range.lo), number_to_json(drawn.range.hi));
}

typedef struct {
    double kinetic_energy, momentum[3], angular_momentum[3], spin[3];
} totals;

static totals add_up(const particle_job *job)
{
    totals totals = {.kinetic_energy = kinetic_energy(job)};
    check(job->context, tufa_particles_momentum(job->particles, totals.momentum));
    const double pivot[3] = {-job->origin[0], -job->origin[1], -job->origin[2]};
    check(job->context, tufa_particles_angular_momentum(job->particles, pivot, totals.angular_momentum));
    if (job->law->dipolar)
        check(job->context, tufa_particles_spin(job->particles, job->params.inertia, totals.spin));
    return totals;
}

static void print_vector(const char *name, const double vector[3])
{
    printf("%-18s%.10g %.10g %.10g\n", name, vector[0], vector[1], vector[2]);
}

static void print_report(const particle_job *job, const totals *totals)
{
    printf("%s, %s: %" PRId64 " particles, %" PRId64 " steps in %.3g s\n", job->law->name,
           tufa_type_name(job->options->precision), tufa_particles_count(job->particles), job->options->steps,
           job->seconds);
    printf("potential energy  %.12g\nkinetic energy    %.12g\n", job->potential_energy,
           totals->kinetic_energy);
    print_vector("momentum", totals->momentum);
    print_vector("angular momentum", totals->angular_momentum);
    if (job->law->dipolar)
        print_vector("spin", totals->spin);
    if (job->law->short_range)
        printf("virial            %.12g\npairs             %" PRId64 " within %g\n", job->pairs.virial,
               job->pairs.pairs, job->cutoff);
    else
        printf("force error       %.2g\n", job->long_range.error);
    if (job->options->steps)
        printf("energy drift      %.2g\n", job->energy_drift);
}

static json_t *vector_to_json(const double vector[3])
{
    return json_pack("[ooo]", number_to_json(vector[0]), number_to_json(vector[1]),
                     number_to_json(vector[2]));
}

static json_t *box_to_json(const tufa_domain *domain)
{
    if (!is_periodic(domain))
        return json_null();
    return json_pack("{s:[ooo], s:[bbb]}", "edges", vector_to_json(domain->edges[0]),
                     vector_to_json(domain->edges[1]), vector_to_json(domain->edges[2]), "periodic",
                     domain->periodic[0], domain->periodic[1], domain->periodic[2]);
}

static json_t *report_to_json(const particle_job *job, const totals *totals, json_t *pictures)
{
    json_t *object = json_object();
    json_object_set_new(object, "model", json_string(job->law->name));
    json_object_set_new(object, "count", json_integer(tufa_particles_count(job->particles)));
    json_object_set_new(object, "potential_energy", number_to_json(job->potential_energy));
    json_object_set_new(object, "kinetic_energy", number_to_json(totals->kinetic_energy));
    json_object_set_new(object, "momentum", vector_to_json(totals->momentum));
    json_object_set_new(object, "angular_momentum", vector_to_json(totals->angular_momentum));
    if (job->law->dipolar)
        json_object_set_new(object, "spin", vector_to_json(totals->spin));
    if (job->law->short_range) {
        json_object_set_new(object, "virial", number_to_json(job->pairs.virial));
        json_object_set_new(object, "pairs", json_integer(job->pairs.pairs));
        json_object_set_new(object, "cutoff", number_to_json(job->cutoff));
        json_object_set_new(object, "box", box_to_json(&job->domain));
    } else {
        json_object_set_new(object, "error", number_to_json(job->long_range.error));
    }
    json_object_set_new(object, "steps", json_integer(job->options->steps));
    json_object_set_new(object, "energy_drift", number_to_json(job->energy_drift));
    json_object_set_new(object, "seconds", number_to_json(job->seconds));
    json_object_set_new(object, "backend", json_string(backend_name(tufa_context_backend(job->context))));
    json_object_set_new(object, "device", json_string(tufa_context_device_name(job->context)));
    json_object_set_new(object, "precision", json_string(tufa_type_name(job->options->precision)));
    json_object_set_new(object, "parameters", settings_to_json(job->law->parameters, &job->params));
    json_object_set(object, "pictures", pictures);
    return object;
}

void write_particle_outputs(particle_job *job)
{
    const totals totals = add_up(job);
    if (job->options->save)
        save_particles(job);
    json_t *pictures = json_array();
    char path[PATH_MAX];
    for (int axis = 0; axis < 3; axis++)
        if (name_picture(job->options, axis, path))
            json_array_append_new(pictures, draw_particles(job, axis, path));
    if (job->options->json)
        print_json(report_to_json(job, &totals, pictures));
    else
        print_report(job, &totals);
    json_decref(pictures);
}
