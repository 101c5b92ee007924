/* The tufa command: chooses a subcommand. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "command.h"

static const struct {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"run", "step a model on a volume or a generated geometry", command_run},
    {"tortuosity", "solve steady diffusion through a phase of one volume or many", command_tortuosity},
    {"permeability", "solve creeping flow through a phase of one volume or many", command_permeability},
    {"particles", "compute gravity, dipole or Lennard-Jones forces, and step particles", command_particles},
    {"info", "describe a volume: its shape, labels and connectivity", command_info},
    {"slice", "draw one layer of a volume or a saved field", command_slice},
    {"bench", "check and time the sweeps and solvers", command_bench},
};

static void print_help(FILE *stream)
{
    fputs("Usage: tufa COMMAND [OPTION...]\n\nStencil solvers on sparse block grids, and particles.\n\n",
          stream);
    for (int i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-14s%s\n", commands[i].name, commands[i].summary);
    fputs("\n'tufa COMMAND --help' lists a command's options; 'tufa --version' prints the version.\n",
          stream);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    for (int i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        print_help(stdout);
    else if (strcmp(argv[1], "--version") == 0)
        puts("tufa " TUFA_VERSION);
    else
        fail(EXIT_BAD_INPUT, "there is no command '%s'; 'tufa --help' lists them", argv[1]);
    return EXIT_ANSWERED;
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file sizes is a failed write, which cleans up */
    const int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail(EXIT_RUN_FAILED, "cannot write to standard output");
    return status;
}
