/* What `tufa particles` is asked to do, and the state of doing it. */
#ifndef TOOLS_PARTICLES_JOB_H
#define TOOLS_PARTICLES_JOB_H

#include "../command.h"
#include "../settings.h"

/* NaN stands for a value that is not given, and 0 for one that the law lacks. */
typedef struct {
    double constant, softening, prefactor, inertia, accuracy, opening_angle, epsilon, sigma, skin, dt;
    double seed, density, temperature, jitter;
} particle_params;

typedef enum {
    PLUMMER,
    CUBE,
    LATTICE, /* the law's own choice of the next two */
    SIMPLE_CUBIC,
    FACE_CENTERED,
} generator_kind;

typedef struct {
    int kind; /* a generator_kind, or NOT_GIVEN */
    int64_t count;
} generator;

typedef struct {
    const char *input, *columns, *save, *png;
    generator generate;
    double box, cutoff; /* 0 if not given */
    int64_t steps;
    text_list settings;
    int axis;
    tufa_type precision;
    tufa_backend backend;
    bool direct, json;
} particle_options;

typedef struct particle_job particle_job;

typedef struct {
    const char *name, *summary;
    const model_parameter *parameters;
    bool dipolar, short_range;
    /* The updates of a scalar stencil that a thread makes in the time of one particle's force, and in that of
     * a GPU's shortest step. */
    double cost, gpu_latency;
    /* Sets the forces. With `measure`, it also sets the job's energies. */
    tufa_status (*compute)(particle_job *job, bool measure);
} force_law;

struct particle_job {
    const force_law *law;
    const particle_options *options;
    particle_params params;
    double cutoff;
    tufa_domain domain;
    double origin[3]; /* the user's coordinates of the set's origin */

    tufa_context *context, *host; /* of the particles, and of the table */
    tufa_table *table;            /* of the input, or NULL */
    tufa_particles *particles;
    tufa_lj *lj;

    double potential_energy;
    double cutoff_energy; /* the part of it that jumps as pairs cross the cutoff */
    tufa_long_range_report long_range;
    tufa_lj_report pairs;
    double energy_drift, seconds;
};

/* laws.c. The first fails if there is no law of that name. */
const force_law *find_law(const char *name);
void list_laws(bool json);

/* Works out the parameters and the cutoff, and fails if they do not suit the law. */
void settle_parameters(particle_job *job);

/* Readies the law for the job's particles. */
void open_law(particle_job *job);
tufa_lj *open_lj(const particle_job *job, const tufa_verlet_options *reach, const tufa_lj_options *options);

/* start.c: opens the context, and fills the set and the domain. */
void start_particles(particle_job *job);
const char *parse_generator(const char *text, void *target); /* generator */

/* Three doubles for each particle, from the host's context. */
void *allocate_vectors(const particle_job *job);

/* overlaps.c: for particles that fill a cube of this edge. */
void part_particles(const particle_job *job, double edge);

/* origin.c. The first is for imported particles; the second puts the user's coordinates in the table. */
void choose_origin(particle_job *job);
void export_positions(const particle_job *job);

/* steps.c: computes the forces, and takes the steps. */
void run_particles(particle_job *job);

/* That of translation and of rotation. */
double kinetic_energy(const particle_job *job);

/* outputs.c. The first fails now if an output could not be written later. */
void check_particle_outputs(const particle_options *options);
void write_particle_outputs(particle_job *job);

static inline double given_or(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

/* Here an angle of 0 opens every node, whereas to the library it means the default. */
static inline bool sums_directly(const particle_job *job)
{
    return !job->law->short_range && (job->options->direct || job->params.opening_angle == 0);
}

static inline bool is_periodic(const tufa_domain *domain)
{
    return domain->periodic[0] || domain->periodic[1] || domain->periodic[2];
}

#endif
