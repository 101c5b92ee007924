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
    const void *settings;  /* for the two functions */
    double updates_a_cell; /* the stencil updates that cost as much as a solve, to choose a back end by */
    const char *const *columns; /* of the CSV table, ended by NULL: keys of a file's report or of an axis's */

    /* A solve that stops short has both a report and a failure's status. */
    tufa_status (*solve)(const void *settings, tufa_context *context, const tufa_volume *volume, int axis,
                         axis_answer *answer);

    /* Adds to a file's report what holds for all of its "axes". */
    void (*summarize)(const void *settings, const json_t *axes, json_t *report);
} batch_solver;

batch_options batch_defaults(void);

/* Checks the outputs, does the work and prints the results. Returns the highest exit status of any file. */
int run_batch(const batch_options *options, const batch_solver *solver);

/* Table rows, given a pointer to batch_options. */
// clang-format off
#define BATCH_OPTIONS(options) \
    {"axis", "x|y|z|all", "the direction of the flow (default: all)", parse_axis, &(options)->axis}, \
    VOLUME_OPTIONS(&(options)->geometry), \
    {"csv", "FILE.csv", "write a table: a row for each file and axis", parse_csv_name, &(options)->csv}, \
    JSON_OPTION(&(options)->json), \
    BACKEND_OPTION(&(options)->backend)
// clang-format on

#endif
