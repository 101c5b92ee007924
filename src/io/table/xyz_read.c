/* Reading XYZ: a count, a line of key=value pairs or of free text, and a row for each particle. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/table/decimal.h"
#include "io/table/rows.h"

#define BLANKS " \t\r"
#define ARRAY_SYNTAX BLANKS "\"'[]{},"

static const tf_dialect xyz_dialect = {' ', false};

/* The end of a key or a value, which may hold spaces within quotes or brackets. */
static char *skip_item(char *at, const char *stops)
{
    char quote = *at == '\'' ? *at++ : '\0';
    for (int depth = 0; *at && (quote || depth > 0 || !strchr(stops, *at)); at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (quote ? *at == quote : *at == '"')
            quote = quote ? '\0' : '"';
        else if (!quote)
            depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    }
    return at;
}

/* Moves past the next word between any of these letters. It is empty at the end. */
static tf_span take_word(tf_span *rest, const char *between)
{
    while (rest->begin < rest->end && strchr(between, *rest->begin))
        rest->begin++;
    char *begin = rest->begin;
    while (rest->begin < rest->end && !strchr(between, *rest->begin))
        rest->begin++;
    return (tf_span){begin, rest->begin};
}

static bool is_named(tf_span key, const char *name)
{
    key = take_word(&key, "\"");
    return tf_span_length(key) == (int)strlen(name) && strncasecmp(key.begin, name, strlen(name)) == 0;
}

/* Takes numbers while there are some, and returns how many. */
static int take_numbers(tf_span *rest, double *values, int most)
{
    int count = 0;
    for (tf_span ahead = *rest; count < most; count++, *rest = ahead) {
        const tf_span word = take_word(&ahead, ARRAY_SYNTAX);
        char mark;
        if (!tf_decimal_parse(word.begin, word.end, &values[count], &mark))
            break;
    }
    return count;
}

/* Three edge vectors, or the edges of a rectangular box; Lumol's may have right angles after them. */
static tufa_status read_cell(tufa_table *table, tf_span *text)
{
    double values[10];
    int count = take_numbers(text, values, 10);
    if (count == 6 && values[3] == 90 && values[4] == 90 && values[5] == 90)
        count = 3;
    if (count != 3 && count != 9)
        return TF_BAD_TABLE(table, "line 2: the box needs 3 edges or the 9 numbers of 3 vectors, not %d",
                            count);
    for (int i = 0; i < count; i++)
        table->facts.domain.edges[count == 9 ? i / 3 : i][i % 3] = values[i];
    return TUFA_OK;
}

static tufa_status read_periodic(tufa_table *table, tf_span text)
{
    for (int axis = 0; axis < 3; axis++) {
        const tf_span word = take_word(&text, ARRAY_SYNTAX);
        if (!tf_span_length(word) || !strchr("TtFf10", *word.begin))
            return TF_BAD_TABLE(table, "line 2: pbc needs T or F for each of 3 axes");
        table->facts.domain.periodic[axis] = strchr("Tt1", *word.begin) != nullptr;
    }
    return TUFA_OK;
}

static tufa_status read_properties(tufa_table *table, tf_span text)
{
    for (tf_span name; tf_span_length(name = take_word(&text, "\"':"));) {
        const tf_span kind = take_word(&text, "\"':"), count = take_word(&text, "\"':");
        char *end;
        const long width = strtol(count.begin, &end, 10);
        if (tf_span_length(kind) != 1 || !strchr("SIRL", *kind.begin) || end != count.end || width < 1)
            return TF_BAD_TABLE(table, "line 2: Properties is not a list of NAME:S|I|R|L:COUNT at '%.*s'",
                                TF_MIN(tf_span_length(name), 40), name.begin);
        /* Whether integers fit 64 bits is found from their text. */
        const tf_column_kind declared = *kind.begin == TF_KIND_INTEGER ? TF_KIND_UNKNOWN : *kind.begin;
        const int columns = (int)TF_MIN(width, INT32_MAX);
        TF_TRY(tf_table_add(table, name, tf_property_meaning(name, columns), columns, declared));
    }
    return TUFA_OK;
}

typedef struct {
    bool extended, has_cell, has_periodic;
    char *kept; /* the end of the table's other keys */
} key_reader;

/* Reads a pair or a lone word, and moves *at past it. */
static tufa_status read_key(tufa_table *table, key_reader *reader, char **at)
{
    const tf_span key = {*at, skip_item(*at, BLANKS "=")};
    char *after = key.end + strspn(key.end, BLANKS);
    tf_span value = {key.end, key.end};
    if (*after == '=') {
        value.begin = after + 1 + strspn(after + 1, BLANKS);
        value.end = skip_item(value.begin, BLANKS);
    }
    *at = value.end;
    if (is_named(key, "cell:") && !reader->has_cell) {
        tf_span rest = {key.end, key.end + strlen(key.end)};
        reader->has_cell = true;
        TF_TRY(read_cell(table, &rest));
        *at = rest.begin;
        return TUFA_OK;
    }
    const bool pair = *after == '=';
    if (pair && is_named(key, "Lattice")) {
        reader->extended = reader->has_cell = true;
        return read_cell(table, &value);
    }
    if (pair && is_named(key, "pbc")) {
        reader->has_periodic = true;
        return read_periodic(table, value);
    }
    if (pair && is_named(key, "Properties")) {
        reader->extended = true;
        return read_properties(table, value);
    }
    double energy;
    if (pair && is_named(key, "energy") && take_numbers(&value, &energy, 1))
        table->facts.energy = energy;
    else
        reader->kept = mempcpy(stpcpy(reader->kept, " "), key.begin, (size_t)(*at - key.begin));
    return TUFA_OK;
}

/* Free text becomes the value of one key. */
static void keep_as_comment(char *to, const char *text)
{
    for (to = stpcpy(to, " comment=\""); *text && *text != '\r'; *to++ = *text++)
        if (*text == '"' || *text == '\\')
            *to++ = '\\';
    stpcpy(to, "\"");
}

static tufa_status read_keys(tufa_table *table, char *line)
{
    TF_TRY(tf_table_allocate(table, 2 * (int64_t)strlen(line) + 16, 1, &table->keys));
    key_reader reader = {.kept = table->keys};
    for (char *at = line; *(at += strspn(at, BLANKS));)
        TF_TRY(read_key(table, &reader, &at));
    *reader.kept = '\0';
    if (!reader.extended && *table->keys)
        keep_as_comment(table->keys, line + strspn(line, BLANKS));
    for (int axis = 0; axis < 3; axis++) {
        if (table->facts.domain.periodic[axis] && !reader.has_cell)
            return TF_BAD_TABLE(table, "line 2: pbc makes an axis periodic, but there is no Lattice");
        table->facts.domain.periodic[axis] |= reader.has_cell && !reader.has_periodic;
    }
    return TUFA_OK;
}

static tufa_status add_plain_columns(tufa_table *table, char *first_row)
{
    TF_TRY(tf_table_add_list(table, "species,x,y,z"));
    table->columns[0].kind = TF_KIND_TEXT;
    for (int count = tf_split_row(first_row, xyz_dialect, nullptr, 0, nullptr);
         table->column_count < count;) {
        char name[32];
        snprintf(name, sizeof name, "column%d", table->column_count + 1);
        TF_TRY(tf_table_add_list(table, name));
    }
    return TUFA_OK;
}

static tufa_status check_count(tufa_table *table, char *text, long long count)
{
    long long rows = 0;
    for (long long line = 3; *text; line++, text = tf_next_line(text))
        if (!strchr("\n", text[strspn(text, BLANKS)]) && ++rows > count)
            return TF_BAD_TABLE(
                table,
                "line %lld follows the %lld particles that line 1 announces; of a trajectory, "
                "give one frame",
                line, count);
    if (rows < count)
        return TF_BAD_TABLE(table, "truncated: line 1 announces %lld particles, but there are %lld", count,
                            rows);
    return TUFA_OK;
}

tufa_status tf_table_read_xyz(tufa_table *table)
{
    char *keys = tf_next_line(table->contents), *body = tf_next_line(keys);
    TF_TRY(check_count(table, body, strtoll(table->contents, nullptr, 10)));
    *strchrnul(keys, '\n') = '\0';
    TF_TRY(read_keys(table, keys));
    if (!table->column_count)
        TF_TRY(add_plain_columns(table, body));
    return tf_table_read_rows(table, xyz_dialect, body, 3);
}
