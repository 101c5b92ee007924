/* Command lines. A subcommand lists its options in one table, which gives its parser and its --help. */
#ifndef TOOLS_OPTIONS_H
#define TOOLS_OPTIONS_H

#include <tufa/tufa.h>

enum {
    ALL_AXES = 3,
    NOT_GIVEN = -1,
    MAX_REPEATS = 32,
};

/* Stores an option's value in `target`. Returns NULL, or what it expected instead, such as "f32 or f64". */
typedef const char *(*option_parser)(const char *text, void *target);

typedef struct {
    const char *name;     /* without the dashes */
    const char *argument; /* as --help shows it; NULL for a flag */
    const char *help;
    option_parser parse;
    void *target;
} option_spec;

typedef struct {
    const char *usage;   /* "slice FILE -o OUT.png [OPTION...]" */
    const char *summary; /* what --help says above the options */
    const option_spec *options;
    int option_count;
    int max_operands;
} command_spec;

/* Parses a subcommand's arguments, and returns the index of the first operand; the rest follow it.
 * Exits after --help (or -h), and on bad usage. An option named "output" is also -o. */
int parse_command_line(const command_spec *command, int argc, char **argv);

/* A box's extents. `dims` is 0 until it is given; extents past it are 1. */
typedef struct {
    int dims;
    int32_t size[3];
} extents;

/* The values of an option that may be repeated. */
typedef struct {
    int count;
    const char *items[MAX_REPEATS];
} text_list;

/* "x", "y", "z" or "all". */
const char *axis_name(int axis);

/* Parsers, each with the type of its target. */
const char *parse_flag(const char *text, void *target);      /* bool */
const char *parse_text(const char *text, void *target);      /* const char * */
const char *parse_repeated(const char *text, void *target);  /* text_list */
const char *parse_count(const char *text, void *target);     /* int64_t, from 0 up */
const char *parse_index(const char *text, void *target);     /* int, from 0 up */
const char *parse_limit(const char *text, void *target);     /* int, from 1 up */
const char *parse_positive(const char *text, void *target);  /* double, finite */
const char *parse_tolerance(const char *text, void *target); /* double, between 0 and 1 */
const char *parse_extents(const char *text, void *target);   /* extents: N for a cube, or X,Y[,Z] */
const char *parse_axis(const char *text, void *target);      /* int: 0, 1, 2 or ALL_AXES */
const char *parse_periodic(const char *text, void *target);  /* bool[3] */
const char *parse_backend(const char *text, void *target);   /* tufa_backend */
const char *parse_method(const char *text, void *target);    /* tufa_method */
const char *parse_type(const char *text, void *target);      /* tufa_type */
const char *parse_precision(const char *text, void *target); /* tufa_type: TUFA_F32 or TUFA_F64 */
const char *parse_storage(const char *text, void *target);   /* tufa_type: those, or TUFA_F16 */

/* For writing parsers: each moves *text past what it reads, or returns false and leaves it there. */
bool scan_word(const char **text, const char *word);
bool scan_number(const char **text, double *value);    /* never NaN */
bool scan_range(const char **text, tufa_range *range); /* V, or LO:HI that does not fall */
bool scan_integer(const char **text, int64_t lo, int64_t hi, int64_t *value);

/* Whether the text is one of the names, and if so which. */
bool find_name(const char *text, const char *const *names, int count, int *index);

/* Table rows for the options that several subcommands take. */
// clang-format off
#define BACKEND_OPTION(target) \
    {"backend", "auto|cpu|cuda", "where to compute (default: auto)", parse_backend, target}
#define METHOD_OPTION(target) \
    {"method", "NAME", "force a sweep: fused, one-step, index-tile, whole-block, checked", parse_method, target}
#define JSON_OPTION(target) \
    {"json", nullptr, "print one JSON object", parse_flag, target}
// clang-format on

#endif
