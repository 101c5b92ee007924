/* tufa particles: forces, energies and time steps. */
#include "job.h"

static void run_law(const force_law *law, const particle_options *options)
{
    particle_job job = {.law = law, .options = options, .host = open_host_context()};
    settle_parameters(&job);
    check_particle_outputs(options);
    start_particles(&job);
    run_particles(&job);
    write_particle_outputs(&job);
    tufa_lj_destroy(job.lj);
    tufa_particles_destroy(job.particles);
    tufa_table_destroy(job.table);
    tufa_context_destroy(job.context);
    tufa_context_destroy(job.host);
}

int command_particles(int argc, char **argv)
{
    particle_options run = {.generate.kind = NOT_GIVEN, .axis = 2, .precision = TUFA_F64};
    const option_spec options[] = {
        {"input", "FILE", "CSV, extended XYZ or .npy, with columns x y z, m, vx vy vz, mx my mz", parse_text,
         &run.input},
        {"columns", "x,y,z,...", "the names of an input's columns, if it has none", parse_text, &run.columns},
        {"generate", "KIND:N", "plummer, cube, or lattice (also sc or fcc), of N particles", parse_generator,
         &run.generate},
        {"box", "L", "the edge of lj's periodic cube (default: the file's box)", parse_positive, &run.box},
        {"cutoff", "R", "for lj (default: 2.5 sigma)", parse_positive, &run.cutoff},
        {"direct", nullptr, "for gravity and dipoles: sum every pair", parse_flag, &run.direct},
        {"steps", "N", "how many steps to take (default: 0, which only evaluates)", parse_count, &run.steps},
        {"set", "NAME=VALUE", "a parameter; may be repeated", parse_repeated, &run.settings},
        {"precision", "f32|f64", "of the stored particles (default: f64)", parse_precision, &run.precision},
        {"save", "FILE", "write the particles and their forces, as .csv, .tsv, .xyz or .npy", parse_text,
         &run.save},
        {"png", "FILE.png", "draw the projected density", parse_text, &run.png},
        {"axis", "x|y|z|all", "the axis that the picture looks along (default: z)", parse_axis, &run.axis},
        BACKEND_OPTION(&run.backend),
        JSON_OPTION(&run.json),
    };
    const command_spec command = {
        "particles [gravity|dipoles|lj] [OPTION...]",
        "Computes forces and energies, and takes time steps. Without a force, lists each one's "
        "parameters.\n\n"
        "  tufa particles gravity --generate plummer:100000 --steps 100 --set softening=0.01 --png "
        "stars.png\n"
        "  tufa particles dipoles --input magnets.csv --save forces.csv\n"
        "  tufa particles lj --generate lattice:32000 --steps 1000 --save melt.xyz",
        options,
        COUNT_OF(options),
        1,
    };
    const char *name = argv[parse_command_line(&command, argc, argv)];
    if (name)
        run_law(find_law(name), &run);
    else if (argc > 1 + run.json)
        fail(EXIT_BAD_INPUT, "name a force: gravity, dipoles or lj");
    else
        list_laws(run.json);
    return EXIT_ANSWERED;
}
