#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

enum {
    MAX_OPTIONS = 62,
    FIRST_CODE = 256, /* getopt_long returns this plus an option's row */
};

static bool is_output(const option_spec *option)
{
    return strcmp(option->name, "output") == 0;
}

[[noreturn]] static void print_help(const command_spec *command)
{
    printf("Usage: tufa %s\n\n%s\n\n", command->usage, command->summary);
    for (int row = 0; row < command->option_count; row++) {
        const option_spec *option = &command->options[row];
        char form[64];
        snprintf(form, sizeof form, "%s--%s %s", is_output(option) ? "-o, " : "", option->name,
                 option->argument ? option->argument : "");
        printf("  %-26s %s\n", form, option->help);
    }
    exit(EXIT_ANSWERED);
}

/* The option that getopt_long's result stands for, or NULL. */
static const option_spec *find_option(const command_spec *command, int code)
{
    for (int row = 0; row < command->option_count; row++)
        if (code == FIRST_CODE + row || (code == 'o' && is_output(&command->options[row])))
            return &command->options[row];
    return nullptr;
}

static void apply_option(const command_spec *command, int code, char **argv)
{
    if (code == 'h')
        print_help(command);
    if (code == ':')
        fail(EXIT_BAD_INPUT, "%s needs a value", argv[optind - 1]);
    const option_spec *option = find_option(command, code);
    if (!option) {
        const int letter = code == '?' ? optopt : code;
        const char short_form[] = {'-', (char)letter, '\0'};
        fail(EXIT_BAD_INPUT, "'%s' is not an option here; 'tufa %s --help' lists them",
             letter > 0 && letter < FIRST_CODE ? short_form : argv[optind - 1], argv[0]);
    }
    const char *expected = option->parse(optarg, option->target);
    if (expected)
        fail(EXIT_BAD_INPUT, "--%s takes %s, not '%s'", option->name, expected, optarg);
}

int parse_command_line(const command_spec *command, int argc, char **argv)
{
    struct option table[MAX_OPTIONS + 2] = {{"help", no_argument, nullptr, 'h'}};
    for (int row = 0; row < command->option_count && row < MAX_OPTIONS; row++) {
        const option_spec *option = &command->options[row];
        table[row + 1] = (struct option){option->name, option->argument ? required_argument : no_argument,
                                         nullptr, FIRST_CODE + row};
    }
    for (int code; (code = getopt_long(argc, argv, ":ho:", table, nullptr)) != -1;)
        apply_option(command, code, argv);
    if (argc - optind > command->max_operands)
        fail(EXIT_BAD_INPUT, "'%s' is one argument too many; usage: tufa %s",
             argv[optind + command->max_operands], command->usage);
    return optind;
}

bool scan_word(const char **text, const char *word)
{
    if (strncmp(*text, word, strlen(word)) != 0)
        return false;
    *text += strlen(word);
    return true;
}

bool scan_number(const char **text, double *value)
{
    char *end;
    const double number = strtod(*text, &end);
    if (end == *text || isnan(number))
        return false;
    *text = end;
    *value = number;
    return true;
}

bool scan_integer(const char **text, int64_t lo, int64_t hi, int64_t *value)
{
    char *end;
    errno = 0;
    const long long number = strtoll(*text, &end, 10);
    if (end == *text || errno || number < lo || number > hi)
        return false;
    *text = end;
    *value = number;
    return true;
}

bool scan_range(const char **text, tufa_range *range)
{
    const char *rest = *text;
    if (!scan_number(&rest, &range->lo))
        return false;
    range->hi = range->lo;
    if (scan_word(&rest, ":") && !(scan_number(&rest, &range->hi) && range->lo <= range->hi))
        return false;
    *text = rest;
    return true;
}

bool find_name(const char *text, const char *const *names, int count, int *index)
{
    for (int i = 0; i < count; i++)
        if (strcmp(text, names[i]) == 0) {
            *index = i;
            return true;
        }
    return false;
}

const char *parse_flag(const char *text, void *target)
{
    (void)text;
    *(bool *)target = true;
    return nullptr;
}

const char *parse_text(const char *text, void *target)
{
    *(const char **)target = text;
    return text[0] ? nullptr : "a name";
}

const char *parse_repeated(const char *text, void *target)
{
    text_list *list = target;
    if (list->count == COUNT_OF(list->items))
        return "at most 32 values";
    list->items[list->count++] = text;
    return nullptr;
}

const char *parse_count(const char *text, void *target)
{
    return scan_integer(&text, 0, INT64_MAX, target) && !*text ? nullptr : "a whole number from 0 up";
}

const char *parse_index(const char *text, void *target)
{
    int64_t index;
    if (!scan_integer(&text, 0, INT32_MAX, &index) || *text)
        return "a whole number from 0 to 2147483647";
    *(int *)target = (int)index;
    return nullptr;
}

const char *parse_tolerance(const char *text, void *target)
{
    double *tolerance = target;
    const bool valid = scan_number(&text, tolerance) && !*text && *tolerance > 0 && *tolerance < 1;
    return valid ? nullptr : "a number between 0 and 1";
}

const char *parse_limit(const char *text, void *target)
{
    return !parse_index(text, target) && *(int *)target > 0 ? nullptr : "a whole number from 1 to 2147483647";
}

const char *parse_positive(const char *text, void *target)
{
    double *value = target;
    return scan_number(&text, value) && !*text && *value > 0 && isfinite(*value) ? nullptr
                                                                                 : "a finite number above 0";
}

const char *parse_extents(const char *text, void *target)
{
    const char *const expected = "N or X,Y[,Z], each from 1 to 2^29";
    extents box = {0, {1, 1, 1}};
    do {
        int64_t extent;
        if (box.dims == 3 || !scan_integer(&text, 1, TUFA_MAX_COORDINATE, &extent))
            return expected;
        box.size[box.dims++] = (int32_t)extent;
    } while (scan_word(&text, ","));
    *(extents *)target = box.dims == 1 ? (extents){3, {box.size[0], box.size[0], box.size[0]}} : box;
    return *text ? expected : nullptr;
}

static const char *const axis_names[] = {"x", "y", "z", [ALL_AXES] = "all"};

const char *axis_name(int axis)
{
    return axis_names[axis];
}

const char *parse_axis(const char *text, void *target)
{
    return find_name(text, axis_names, COUNT_OF(axis_names), target) ? nullptr : "x, y, z or all";
}

const char *parse_periodic(const char *text, void *target)
{
    if (text[strspn(text, "xyz,")] != '\0')
        return "letters from xyz";
    for (int axis = 0; axis < 3; axis++)
        ((bool *)target)[axis] = strchr(text, "xyz"[axis]) != nullptr;
    return nullptr;
}

const char *parse_backend(const char *text, void *target)
{
    tufa_backend *backend = target;
    for (*backend = TUFA_BACKEND_AUTO; *backend <= TUFA_BACKEND_CUDA; ++*backend)
        if (strcmp(text, backend_name(*backend)) == 0)
            return nullptr;
    return "auto, cpu or cuda";
}

const char *parse_method(const char *text, void *target)
{
    tufa_method *method = target;
    for (*method = TUFA_METHOD_AUTO; *method <= TUFA_METHOD_CHECKED; ++*method)
        if (strcmp(text, tufa_method_name(*method)) == 0)
            return nullptr;
    return "auto, fused, one-step, index-tile, whole-block or checked";
}

const char *parse_type(const char *text, void *target)
{
    tufa_type *type = target;
    for (*type = 0; *type < TUFA_TYPE_COUNT; ++*type)
        if (strcmp(text, tufa_type_name(*type)) == 0)
            return nullptr;
    return "u8, u16, u32, u64, i8, i16, i32, i64, f32 or f64";
}

const char *parse_precision(const char *text, void *target)
{
    return !parse_type(text, target) && tufa_type_is_real(*(tufa_type *)target) ? nullptr : "f32 or f64";
}

const char *parse_storage(const char *text, void *target)
{
    return !parse_type(text, target) && tufa_type_is_floating(*(tufa_type *)target) ? nullptr
                                                                                    : "f16, f32 or f64";
}
