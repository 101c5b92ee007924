/* The rows that tufa bench prints, in a table and in JSON. */
#ifndef TOOLS_BENCH_REPORT_H
#define TOOLS_BENCH_REPORT_H

#include "bench.h"
#include "command.h"

typedef struct {
    char text[64];
} bench_label;

typedef struct {
    const char *name; /* of the case */
    const bench_scene *scene;
    bench_label geometry;
    bench_setting setting;
    bench_result result;
} bench_row;

/* Only what a user gets is called "default", so a forced method shows in the name. */
bench_label describe_variant(bench_setting setting);

json_t *bench_row_to_json(const bench_row *row);

void print_bench_heading(const bench_suite *suite);

void print_bench_row(const bench_row *row);

#endif
