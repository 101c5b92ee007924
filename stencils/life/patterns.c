/* Rules and patterns as text. In RLE, b is a dead cell, o a live one, $ ends a row and ! the pattern; a
 * number before one repeats it. Comment lines, from #, and a header, from x, may come first. */
#include <ctype.h>
#include <string.h>

#include <tufa/life.h>
#include <tufa/memory.h>

#include "../try.h"

static const struct {
    const char *name, *rle;
} patterns[] = {
    {"glider", "bo$2bo$3o!"},
    {"r-pentomino", "b2o$2o$bo!"},
    {"acorn", "bo$3bo$2o2b3o!"},
    {"gosper-gun", "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
                   "11bo3bo$12b2o!"},
};

const char *tufa_life_pattern(const char *name)
{
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        if (strcmp(name, patterns[i].name) == 0)
            return patterns[i].rle;
    return nullptr;
}

/* Moves past a lower-case prefix, in either case, and the counts that follow it. */
static bool scan_counts(const char **text, const char *prefix, uint16_t *counts)
{
    for (; *prefix; prefix++, ++*text)
        if (tolower((unsigned char)**text) != *prefix)
            return false;
    for (; **text >= '0' && **text <= '8'; ++*text)
        *counts |= 1U << (**text - '0');
    return true;
}

/* The rule is the first `length` characters. Older files write it as survivals/births, without letters. */
static tufa_status parse_rule(tufa_context *context, const char *text, size_t length, tufa_life_rule *rule)
{
    tufa_life_rule read = {};
    const char *rest = text;
    const bool scanned = isalpha((unsigned char)*text)
                             ? scan_counts(&rest, "b", &read.born) && scan_counts(&rest, "/s", &read.survives)
                             : scan_counts(&rest, "", &read.survives) && scan_counts(&rest, "/", &read.born);
    if (!scanned || rest != text + length)
        return tufa_context_fail(context, TUFA_INVALID, "a rule is written like B3/S23, not '%.*s'",
                                 length < 64 ? (int)length : 64, text);
    *rule = read;
    return TUFA_OK;
}

tufa_status tufa_life_parse_rule(tufa_context *context, const char *text, tufa_life_rule *rule)
{
    return parse_rule(context, text, strlen(text), rule);
}

static tufa_status read_heading(tufa_context *context, const char **text, tufa_life_rule *rule)
{
    for (;;) {
        *text += strspn(*text, " \t\r\n");
        if (**text != '#' && **text != 'x')
            return TUFA_OK;
        const size_t length = strcspn(*text, "\r\n");
        const char *named = **text == 'x' ? memmem(*text, length, "rule", 4) : nullptr;
        if (named) {
            named += 4 + strspn(named + 4, " \t=");
            TRY(parse_rule(context, named, strcspn(named, " \t\r\n"), rule));
        }
        *text += length;
    }
}

/* Counts the runs of live cells, and lists them unless `runs` is NULL. */
static tufa_status read_runs(tufa_context *context, const char *text, tufa_box *runs, int64_t *count)
{
    int64_t x = 0, y = 0, repeats = 0;
    for (*count = 0; *text != '!'; text++) {
        const int64_t length = repeats ? repeats : 1;
        if (isspace((unsigned char)*text))
            continue;
        if (!*text)
            return tufa_context_fail(context, TUFA_INVALID, "the RLE pattern ends without its '!'");
        if (!strchr("0123456789bo$", *text))
            return tufa_context_fail(context, TUFA_INVALID, "an RLE pattern cannot hold '%c', in row %lld",
                                     isprint((unsigned char)*text) ? *text : '?', (long long)y);
        repeats = isdigit((unsigned char)*text) ? 10 * repeats + (*text - '0') : 0;
        x = *text == '$' ? 0 : repeats || *text == '0' ? x : x + length;
        y += *text == '$' ? length : 0;
        if (x >= TUFA_MAX_COORDINATE || y >= TUFA_MAX_COORDINATE || repeats >= TUFA_MAX_COORDINATE)
            return tufa_context_fail(context, TUFA_INVALID, "the RLE pattern reaches past coordinate %d",
                                     TUFA_MAX_COORDINATE);
        if (*text == 'o' && runs)
            runs[*count] = (tufa_box){{(int32_t)(x - length), (int32_t)y}, {(int32_t)x, (int32_t)y + 1, 1}};
        *count += *text == 'o';
    }
    return TUFA_OK;
}

static tufa_grid_options plane_of(const tufa_grid_options *options)
{
    tufa_grid_options plane = options ? *options : (tufa_grid_options){.unbounded = true};
    plane.dims = 2;
    return plane;
}

/* Hands a new grid over to a field of ones. */
static tufa_status bring_to_life(tufa_grid *grid, tufa_field **cells)
{
    tufa_status status = tufa_field_create(grid, TUFA_U8, 1, cells);
    tufa_grid_destroy(grid);
    if (status == TUFA_OK)
        status = tufa_field_fill(*cells, 0, 1);
    if (status != TUFA_OK) {
        tufa_field_destroy(*cells);
        *cells = nullptr;
    }
    return status;
}

tufa_status tufa_life_read_rle(tufa_context *context, const tufa_grid_options *options, const char *text,
                               tufa_life_rule *rule, tufa_field **cells)
{
    *cells = nullptr;
    const tufa_grid_options plane = plane_of(options);
    int64_t count = 0;
    void *runs;
    tufa_grid *grid = nullptr;
    if (!text)
        return tufa_context_fail(context, TUFA_INVALID, "there is no such pattern");
    TRY(read_heading(context, &text, rule ? rule : &(tufa_life_rule){}));
    TRY(read_runs(context, text, nullptr, &count));
    TRY(tufa_memory_allocate(context, TUFA_HOST_MEMORY, (size_t)(count + 1) * sizeof(tufa_box), &runs));
    tufa_status status = read_runs(context, text, runs, &count);
    if (status == TUFA_OK)
        status = tufa_grid_from_boxes(context, &plane, runs, count, &grid);
    tufa_memory_free(context, runs);
    return status == TUFA_OK ? bring_to_life(grid, cells) : status;
}

tufa_status tufa_life_read_mask(tufa_context *context, const tufa_grid_options *options,
                                const tufa_dense *mask, tufa_field **cells)
{
    *cells = nullptr;
    const tufa_grid_options plane = plane_of(options);
    tufa_grid *grid;
    TRY(tufa_grid_from_mask(context, &plane, mask, &grid));
    return bring_to_life(grid, cells);
}

/* SplitMix64, as a number in [0, 1). */
static double draw(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

tufa_status tufa_life_make_soup(tufa_context *context, const tufa_grid_options *options,
                                const tufa_life_soup *soup, tufa_field **cells)
{
    *cells = nullptr;
    if (soup->width < 1 || soup->height < 1 || !(soup->density >= 0 && soup->density <= 1))
        return tufa_context_fail(context, TUFA_INVALID, "a soup needs extents, and a density from 0 to 1");
    const tufa_dense_format format = {.box = tufa_box_of_size(soup->width, soup->height, 1), .type = TUFA_U8};
    const int64_t count = tufa_dense_bytes(&format);
    uint64_t state = soup->seed;
    void *alive;
    TRY(tufa_memory_allocate(context, TUFA_HOST_MEMORY, (size_t)count, &alive));
    for (int64_t i = 0; i < count; i++)
        ((uint8_t *)alive)[i] = draw(&state) < soup->density;
    const tufa_dense mask = tufa_dense_make(alive, &format);
    const tufa_status status = tufa_life_read_mask(context, options, &mask, cells);
    tufa_memory_free(context, alive);
    return status;
}
