/* One thread finds where the rows start, and then all parse them. */
#include "io/table/rows.h"

#include <math.h>
#include <string.h>

#include "io/table/decimal.h"

typedef struct {
    char *text;
    int64_t line;
} row_start;

static bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\0';
}

static bool is_padding(char letter, char separator)
{
    return letter == ' ' || letter == '\r' || (letter == '\t' && separator != '\t');
}

static char *skip_padding(char *at, char separator)
{
    while (is_padding(*at, separator))
        at++;
    return at;
}

/* Both return where the field's padding or separator starts. */
static char *scan_plain(char *at, char separator, tf_field *field)
{
    const char stops[] = {'\n', separator, separator == ' ' ? '\t' : '\0', '\0'};
    char *end = at + strcspn(at, stops);
    while (end > at && is_padding(end[-1], separator))
        end--;
    *field = (tf_field){.text = {at, end}};
    return end;
}

static char *scan_quoted(char *at, char separator, tf_field *field)
{
    char *end = strchrnul(at + 1, '"');
    while (*end && end[1] == '"')
        end = strchrnul(end + 2, '"');
    tf_field rest = {};
    char *after = *end ? scan_plain(end + 1, separator, &rest) : end;
    *field = (tf_field){{at + 1, end}, true, !*end || rest.text.end > rest.text.begin};
    return after;
}

int tf_split_row(char *row, tf_dialect dialect, tf_field *fields, int most, char **next)
{
    const char separator = dialect.separator;
    int count = 0;
    char *at = skip_padding(row, separator);
    for (bool more = !is_line_end(*at); more; count += count < INT32_MAX) {
        tf_field field;
        at = dialect.csv && *at == '"' ? scan_quoted(at, separator, &field)
                                       : scan_plain(at, separator, &field);
        if (count < most)
            fields[count] = field;
        at = skip_padding(at, separator);
        more = !is_line_end(*at);
        if (*at == separator)
            at = skip_padding(at + 1, separator);
    }
    if (next)
        *next = at + (*at == '\n');
    return count;
}

char *tf_next_line(char *line)
{
    char *end = strchrnul(line, '\n');
    return end + (*end == '\n');
}

char *tf_field_finish(tf_field field)
{
    char *from = field.text.begin, *to = field.quoted ? from : field.text.end;
    if (field.quoted && *from == '\'' && strspn(from + 1 + strspn(from + 1, " "), TF_FORMULA_STARTS))
        from++;
    for (; field.quoted && from < field.text.end; from += *from == '"' ? 2 : 1)
        *to++ = *from;
    *to = '\0';
    return field.text.begin;
}

static int64_t count_newlines(const char *text, const char *end)
{
    int64_t count = 0;
    for (; (text = memchr(text, '\n', (size_t)(end - text))); text++)
        count++;
    return count;
}

/* Where labels come first, "#1,0,0,0" could as well be a particle. */
static tufa_status skip_comment(tufa_table *table, tf_dialect dialect, row_start row)
{
    table->facts.skipped_lines++;
    const int x = tf_table_find(table, TUFA_POSITION, 0);
    tf_field fields[TUFA_MAX_COLUMNS];
    double value;
    char mark;
    if (x > 0 && !tf_is_state(table->columns[0].attribute) &&
        tf_split_row(row.text, dialect, fields, TUFA_MAX_COLUMNS, nullptr) == table->column_count &&
        tf_decimal_parse(fields[x].text.begin, fields[x].text.end, &value, &mark))
        return TF_BAD_TABLE(table,
                            "line %lld could be a comment or a particle: remove it, or quote its first field",
                            (long long)row.line);
    return TUFA_OK;
}

static tufa_status find_rows(tufa_table *table, tf_dialect dialect, row_start row, row_start *rows,
                             int64_t *count)
{
    const char blanks[] = {' ', '\t', '\r', dialect.separator, '\0'};
    while (*row.text) {
        char *next = tf_next_line(row.text);
        int64_t lines = 1;
        if (dialect.csv && *skip_padding(row.text, dialect.separator) == '#') {
            TF_TRY(skip_comment(table, dialect, row));
        } else if (!is_line_end(row.text[strspn(row.text, blanks)])) {
            rows[(*count)++] = row;
            if (dialect.csv && memchr(row.text, '"', (size_t)(next - row.text))) {
                tf_split_row(row.text, dialect, nullptr, 0, &next);
                lines = count_newlines(row.text, next);
            }
        }
        row = (row_start){next, row.line + lines};
    }
    return TUFA_OK;
}

typedef enum {
    NO_FAULT,
    BROKEN_QUOTE,
    FIELD_COUNT,
    NOT_A_NUMBER,
    NOT_FINITE,
} row_fault;

typedef struct {
    row_fault fault;
    int count, column;
    tf_span text;
    bool point, comma; /* among the decimal marks */
} row_outcome;

/* A row with a fault is left as it was, so it can be parsed again for the message. */
static row_outcome parse_row(tufa_table *table, tf_dialect dialect, char *text, int64_t row)
{
    tf_field fields[TUFA_MAX_COLUMNS];
    const int count = tf_split_row(text, dialect, fields, TUFA_MAX_COLUMNS, nullptr);
    if (count > TUFA_MAX_COLUMNS)
        return (row_outcome){.fault = FIELD_COUNT, .count = count};
    row_outcome outcome = {};
    for (int i = 0; i < count; i++) {
        if (fields[i].broken)
            return (row_outcome){.fault = BROKEN_QUOTE};
        if (i < table->column_count || tf_span_length(fields[i].text)) /* empty ones may trail */
            outcome.count = i + 1;
    }
    if (outcome.count != table->column_count)
        return (row_outcome){.fault = FIELD_COUNT, .count = outcome.count};
    for (int i = 0; i < outcome.count; i++) {
        const tf_table_column *column = &table->columns[i];
        char mark = 0;
        if (!column->numbers)
            continue;
        if (!tf_decimal_parse(fields[i].text.begin, fields[i].text.end, &column->numbers[row], &mark))
            return (row_outcome){.fault = NOT_A_NUMBER, .column = i, .text = fields[i].text};
        if (!isfinite(column->numbers[row]) && tf_is_state(column->attribute))
            return (row_outcome){.fault = NOT_FINITE, .column = i, .text = fields[i].text};
        outcome.point |= mark == '.';
        outcome.comma |= mark == ',';
    }
    for (int i = 0; i < outcome.count; i++)
        if (table->columns[i].texts)
            table->columns[i].texts[row] = tf_field_finish(fields[i]);
    return outcome;
}

static tufa_status explain(tufa_table *table, tf_dialect dialect, row_start start, int64_t row)
{
    const row_outcome outcome = parse_row(table, dialect, start.text, row);
    const long long line = start.line;
    const char *name = table->columns[outcome.column].name;
    const int length = TF_MIN(tf_span_length(outcome.text), 40);
    const bool split_numbers = dialect.separator == ',' && outcome.count > table->column_count;
    switch (outcome.fault) {
    case BROKEN_QUOTE:
        return TF_BAD_TABLE(table, "line %lld: a quoted field does not end with its quote", line);
    case FIELD_COUNT:
        return TF_BAD_TABLE(table, "line %lld has %d fields, but there are %d columns%s", line, outcome.count,
                            table->column_count,
                            split_numbers ? "; decimal commas need semicolons or tabs between fields" : "");
    case NOT_FINITE:
        return TF_BAD_TABLE(table, "line %lld: particle %lld has %.*s in column %s", line, (long long)row,
                            length, outcome.text.begin, name);
    default:
        return TF_BAD_TABLE(table, "line %lld: '%.*s' in column %s is not a number", line, length,
                            outcome.text.begin, name);
    }
}

static tufa_status parse_rows(tufa_table *table, tf_dialect dialect, const row_start *rows)
{
    const int64_t none = table->rows;
    int64_t faulty = none, point = none, comma = none;
#pragma omp parallel for reduction(min : faulty, point, comma) num_threads(table->context->threads)
    for (int64_t row = 0; row < none; row++) {
        if (faulty < row)
            continue;
        const row_outcome outcome = parse_row(table, dialect, rows[row].text, row);
        faulty = outcome.fault ? TF_MIN(faulty, row) : faulty;
        point = outcome.point ? TF_MIN(point, row) : point;
        comma = outcome.comma ? TF_MIN(comma, row) : comma;
    }
    if (faulty < none)
        return explain(table, dialect, rows[faulty], faulty);
    if (point < none && comma < none)
        return TF_BAD_TABLE(
            table,
            "line %lld has a comma in a number and line %lld a point, so one of them may group "
            "thousands: use one decimal mark",
            (long long)rows[comma].line, (long long)rows[point].line);
    table->facts.decimal_commas = comma < none;
    return TUFA_OK;
}

tufa_status tf_table_read_rows(tufa_table *table, tf_dialect dialect, char *first, int64_t line)
{
    row_start *rows;
    int64_t count = 0;
    TF_TRY(tf_allocate_in(table->context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH,
                          count_newlines(first, first + strlen(first)) + 1, sizeof *rows, &rows));
    tufa_status status = find_rows(table, dialect, (row_start){first, line}, rows, &count);
    if (status == TUFA_OK)
        status = tf_table_open_rows(table, count);
    if (status == TUFA_OK)
        status = parse_rows(table, dialect, rows);
    tufa_memory_free(table->context, rows);
    return status;
}
