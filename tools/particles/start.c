/* The particles that a job starts from: a file's, or generated ones. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "job.h"

const char *parse_generator(const char *text, void *target)
{
    static const char *const names[] = {[PLUMMER] = "plummer:",
                                        [CUBE] = "cube:",
                                        [LATTICE] = "lattice:",
                                        [SIMPLE_CUBIC] = "sc:",
                                        [FACE_CENTERED] = "fcc:"};
    for (int kind = 0; kind < COUNT_OF(names); kind++) {
        const char *rest = text;
        double count;
        if (scan_word(&rest, names[kind]) && scan_number(&rest, &count) && !*rest && count == trunc(count) &&
            count >= 0 && count <= TUFA_MAX_PARTICLES) {
            *(generator *)target = (generator){kind, (int64_t)count};
            return nullptr;
        }
    }
    return "plummer:N, cube:N, lattice:N, sc:N or fcc:N, for up to 1e9 particles";
}

/* The work that a GPU would spare the CPU: none, however long the run, if the CPU's steps are the quicker. */
static double work_to_spare(const particle_job *job, double count)
{
    const force_law *law = job->law;
    const double pair_cost = 3, all_pairs = pair_cost * count;
    const double each = sums_directly(job) ? all_pairs : fmin(law->cost, all_pairs);
    const double lists = law->short_range ? 5 : 0; /* a first list takes as long as this many steps */
    const double a_step = count * each - law->gpu_latency * tufa_context_threads(job->host);
    return a_step * ((double)job->options->steps + 1 + lists);
}

static void create_particles(particle_job *job, int64_t count)
{
    const particle_options *options = job->options;
    job->context = open_context(options->backend, work_to_spare(job, (double)count));
    check(job->context, tufa_particles_create(job->context, 3, options->precision, count, &job->particles));
}

void *allocate_vectors(const particle_job *job)
{
    const size_t bytes = (size_t)tufa_particles_count(job->particles) * sizeof(double[3]);
    void *vectors;
    check(job->host, tufa_memory_allocate(job->host, TUFA_HOST_MEMORY, bytes, &vectors));
    return vectors;
}

static void refuse_if_given(double value, const char *name, const char *purpose)
{
    if (!isnan(value))
        fail(EXIT_BAD_INPUT, "%s is for --generate%s", name, purpose);
}

static void check_scene_settings(const particle_job *job)
{
    const particle_params *params = &job->params;
    const int kind = job->options->generate.kind;
    if (kind == NOT_GIVEN)
        refuse_if_given(params->seed, "seed", "");
    if (kind < CUBE) {
        refuse_if_given(params->density, "density", " cube or lattice");
        refuse_if_given(params->temperature, "temperature", " cube or lattice");
    }
    if (kind < LATTICE)
        refuse_if_given(params->jitter, "jitter", " lattice");
    if (given_or(params->seed, 0) != trunc(given_or(params->seed, 0)) || params->seed > 0x1p53)
        fail(EXIT_BAD_INPUT, "seed must be a whole number up to 2^53");
    if (job->options->box > 0 && !isnan(params->density))
        fail(EXIT_BAD_INPUT, "give --box or density, not both");
    if (job->options->box > 0 && !job->law->short_range && kind < CUBE)
        fail(EXIT_BAD_INPUT, "--box makes a periodic cube, but %s has only open boundaries", job->law->name);
}

/* In each law's natural units: the melt, a unit mass in a unit cube, or dipoles a unit apart. */
static tufa_scene default_scene(const particle_job *job)
{
    const int64_t count = job->options->generate.count;
    if (job->law->dipolar)
        return (tufa_scene){.arrangement = TUFA_SIMPLE_CUBIC, .density = 1, .dipoles = true};
    if (!job->law->short_range)
        return (tufa_scene){
            .arrangement = TUFA_SIMPLE_CUBIC, .density = (double)count, .mass = 1 / fmax((double)count, 1)};
    tufa_scene melt = tufa_scene_melt();
    melt.density /= pow(job->params.sigma, 3);
    melt.temperature *= job->params.epsilon;
    return melt;
}

/* At rest, masses would fall head-on into each other. This gives the kinetic energy that the virial theorem
 * asks of a uniform cube of unit mass: half of its binding energy, 0.9412 G / edge. */
static double virial_temperature(const particle_job *job, double edge)
{
    const int64_t count = job->options->generate.count;
    return count ? 0.9412 * job->params.constant / (3 * edge * (double)count) : 0;
}

static void generate_particles(particle_job *job)
{
    const particle_options *options = job->options;
    const generator generator = options->generate;
    tufa_scene scene = default_scene(job);
    const tufa_arrangement arrangements[] = {[PLUMMER] = TUFA_PLUMMER,
                                             [CUBE] = TUFA_UNIFORM_CUBE,
                                             [LATTICE] = scene.arrangement,
                                             [SIMPLE_CUBIC] = TUFA_SIMPLE_CUBIC,
                                             [FACE_CENTERED] = TUFA_FACE_CENTERED_CUBIC};
    scene.arrangement = arrangements[generator.kind];
    scene.seed = (uint64_t)given_or(job->params.seed, 0);
    scene.box = options->box;
    scene.density = options->box > 0 ? 0 : given_or(job->params.density, scene.density);
    const double edge = tufa_scene_box(&scene, 3, generator.count);
    const bool gravity = !job->law->short_range && !job->law->dipolar;
    scene.temperature =
        given_or(job->params.temperature, gravity ? virial_temperature(job, edge) : scene.temperature);
    scene.jitter = given_or(job->params.jitter, 0);

    create_particles(job, generator.count);
    check(job->context, tufa_particles_generate(job->particles, &scene));
    if (job->law->short_range && (generator.kind != PLUMMER || options->box > 0))
        job->domain = tufa_periodic_box(edge, edge, edge);
    else if (generator.kind != PLUMMER)
        say("the particles fill a cube of edge %.10g, with open boundaries", edge);
    if (generator.kind == CUBE && !gravity && options->steps && generator.count > 1)
        part_particles(job, edge);
}

static void announce_columns(const tufa_table *table, const char *heading, bool understood)
{
    char names[256] = "";
    tufa_table_column column;
    for (int i = 0; (column = tufa_table_describe(table, i)).name; i++)
        if ((column.attribute >= 0) == understood)
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s %s", *names ? "," : "",
                     column.name);
    if (*names)
        say("%s:%s", heading, names);
}

static void announce_table(const particle_job *job)
{
    const tufa_table_facts *facts = tufa_table_access_facts(job->table);
    say("read %" PRId64 " particles%s%s", tufa_table_rows(job->table),
        facts->decimal_commas ? ", written with decimal commas" : "",
        tufa_table_holds(job->table, TUFA_MASS) ? "" : "; without a column m, each has mass 1");
    announce_columns(job->table, "columns", true);
    announce_columns(job->table, "other columns, only kept", false);
    if (facts->flat)
        say("warning: there is no column z, so the particles lie in the plane z = 0; the forces are still "
            "3D");
    if (facts->skipped_lines)
        say("lines of titles and comments that were skipped: %" PRId64, facts->skipped_lines);
    if (is_periodic(&facts->domain) && !job->law->short_range)
        say("warning: the file's box is periodic, but %s is summed with open boundaries", job->law->name);
}

static void read_particles(particle_job *job)
{
    const particle_options *options = job->options;
    tufa_context *host = job->host;
    const tufa_table_options reading = {options->columns, job->law->dipolar, .add_z = true};
    check(host, tufa_table_read(host, options->input, &reading, &job->table));
    if (options->save)
        check(host, tufa_table_check_save(job->table, options->save));
    announce_table(job);
    if (job->law->dipolar && !tufa_table_holds(job->table, TUFA_DIPOLE))
        fail(EXIT_BAD_INPUT, "%s: dipoles need the columns mx, my and mz", options->input);
    if (options->box > 0)
        job->domain = tufa_periodic_box(options->box, options->box, options->box);
    else if (job->law->short_range)
        job->domain = tufa_table_access_facts(job->table)->domain;
    create_particles(job, tufa_table_rows(job->table));
    const tufa_status status = tufa_particles_import(job->particles, job->table);
    if (status != TUFA_OK)
        check(job->context, tufa_context_fail(job->context, status, "%s: %s", options->input,
                                              tufa_context_error(job->context)));
    choose_origin(job);
}

void start_particles(particle_job *job)
{
    const particle_options *options = job->options;
    if ((options->input != nullptr) == (options->generate.kind != NOT_GIVEN))
        fail(EXIT_BAD_INPUT, "give either --input FILE or --generate plummer|cube|lattice:N");
    if (options->columns && !options->input)
        fail(EXIT_BAD_INPUT, "--columns is for --input");
    check_scene_settings(job);
    if (options->input)
        read_particles(job);
    else
        generate_particles(job);
    if (job->law->short_range && !is_periodic(&job->domain))
        say("there is no periodic box, so the boundaries are open");
}
