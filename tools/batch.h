/* Solves along each axis of each file, in one context, and carries on past a file that fails. A subcommand
 * supplies the solve; the volumes, progress, reports, tables and field files are the batch's. */
#ifndef TOOLS_BATCH_H
#define TOOLS_BATCH_H

#include "csv.h"
#include "field_files.h"
#include "geometry.h"

typedef struct {
    char **files;
    int file_count;
    geometry_options geometry; /* for every file */
    int axis;                  /* or ALL_AXES, for those that each volume has */
    field_options fields;
    const char *csv;
    tufa_backend backend;
    bool json;
} batch_options;

/* What a solve gives. The batch releases it. */
typedef struct {
    json_t *report;                  /* the entry in "axes", less its "seconds" */
    char words[256];                 /* the same for people */
    tufa_field *fields[FIELD_COUNT]; /* each may be NULL */
} axis_answer;

typedef struct {
    const void *settings; /* for the functions */
    solve_progress progress;
    const char *const *columns; /* of the CSV table, ended by NULL: keys of a file's report or of an axis's */

    /* The stencil updates that cost as much as one solve of these cells, to choose a back end by. */
    double (*cost)(const void *settings, const tufa_volume *mask);

    /* A solve that stops short has both a report and a failure's status. */
    tufa_status (*solve)(const void *settings, tufa_context *context, const tufa_volume *volume, int axis,
                         axis_answer *answer);

    /* Adds to a file's report what holds for all of its "axes", besides the porosities. */
    void (*summarize)(const void *settings, const json_t *axes, json_t *report);
} batch_solver;

batch_options batch_defaults(void);

/* Parses the arguments, whose operands become the options' files. Fails if there are none. */
void parse_batch_command(const command_spec *command, int argc, char **argv, batch_options *options);

/* Whether a solver that returned this status has filled in its result. */
bool has_result(tufa_status status);

/* One --periodic serves a batch of 2D and 3D volumes alike. */
void drop_absent_axes(bool periodic[3], int dims);

/* Checks the outputs, does the work and prints the results. Returns the highest exit status of any file. */
int run_batch(const batch_options *options, const batch_solver *solver);

#define LAST_BATCH_COLUMNS "voxel_x_m", "voxel_y_m", "voxel_z_m", "voxel_source", "error", nullptr
#define BATCH_NAMES_HELP \
    "With several files or axes, the names of saved fields and pictures gain the file's and the axis's.\n\n"

/* Table rows, given a solver's bool[3], and given a pointer to batch_options. */
// clang-format off
#define SIDES_OPTION(periodic) \
    {"periodic", "xyz", "the sides that wrap (default: none)", parse_periodic, periodic}
#define BATCH_OPTIONS(options) \
    {"axis", "x|y|z|all", "the direction of the flow (default: all)", parse_axis, &(options)->axis}, \
    VOLUME_OPTIONS(&(options)->geometry), \
    {"csv", "FILE.csv", "write a table: a row for each file and axis", parse_csv_name, &(options)->csv}, \
    JSON_OPTION(&(options)->json), \
    BACKEND_OPTION(&(options)->backend)
// clang-format on

#endif
