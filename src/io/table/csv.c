/* CSV as RFC 4180 has it, and as spreadsheets and scripts really write it. */
#include <string.h>
#include <strings.h>

#include "io/table/decimal.h"
#include "io/table/rows.h"

enum {
    MAX_TITLE_LINES = 1000,
};

/* In the order that they are tried: commas may be decimal, and spaces padding. */
static const char separators[] = ";\t,| ";

typedef struct {
    char *text; /* past any #, or NULL */
    int64_t line;
    bool commented;
    tf_dialect dialect;
    int x; /* that field's index */
} header;

static bool is_number(tf_span text)
{
    double value;
    char mark;
    return tf_decimal_parse(text.begin, text.end, &value, &mark);
}

static bool has_number_at(char *line, tf_dialect dialect, int index)
{
    tf_field fields[TUFA_MAX_COLUMNS];
    return tf_split_row(line, dialect, fields, TUFA_MAX_COLUMNS, nullptr) > index &&
           is_number(fields[index].text);
}

/* Whether some separator splits the line into fields that name x and y. */
static bool names_positions(header *found)
{
    for (const char *separator = separators; *separator; separator++) {
        tf_field fields[TUFA_MAX_COLUMNS];
        found->dialect = (tf_dialect){*separator, true};
        const int count = tf_split_row(found->text, found->dialect, fields, TUFA_MAX_COLUMNS, nullptr);
        int at[3] = {-1, -1, -1};
        for (int i = 0, axis; i < TF_MIN(count, TUFA_MAX_COLUMNS); i++)
            if (tf_column_meaning(fields[i].text, &axis) == TUFA_POSITION)
                at[axis] = i;
        found->x = at[0];
        if (at[0] >= 0 && at[1] >= 0)
            return true;
    }
    return false;
}

/* A title may speak of x and y too, so the header is the last such line before the numbers. It may be a
 * comment, as NumPy writes it, unless a plain line will do. */
static header find_header(char *text)
{
    header best = {};
    for (int64_t line = 1; *text && line <= MAX_TITLE_LINES; line++, text = tf_next_line(text)) {
        header candidate = {.text = text + strspn(text, " "), .line = line};
        candidate.commented = *candidate.text == '#';
        candidate.text += strspn(candidate.text, "#");
        if (best.text && !candidate.commented && has_number_at(text, best.dialect, best.x))
            break;
        if ((!best.text || best.commented || !candidate.commented) && names_positions(&candidate))
            best = candidate;
    }
    return best;
}

/* A spreadsheet's last row of sums would pass for a heavy particle. */
static tufa_status refuse_summary(const tufa_table *table)
{
    static const char *const labels[] = {"total", "totals", "grand total", "sum", "mean", "average"};
    for (int i = 0; i < table->column_count && table->rows > 1; i++) {
        char **texts = table->columns[i].texts;
        for (size_t label = 0; texts && label < sizeof labels / sizeof *labels; label++)
            if (strcasecmp(texts[table->rows - 1], labels[label]) == 0 &&
                strcasecmp(texts[0], labels[label]) != 0)
                return TF_BAD_TABLE(
                    table, "the last row is labelled '%s': remove it, or rename it if it is a particle",
                    texts[table->rows - 1]);
    }
    return TUFA_OK;
}

static tufa_status read_with_header(tufa_table *table, header header)
{
    for (char *line = table->contents; tf_next_line(line) <= header.text; line = tf_next_line(line))
        table->facts.skipped_lines += line[strspn(line, " \t\r,;")] != '\n';
    tf_field fields[TUFA_MAX_COLUMNS + 1];
    char *body;
    int count = tf_split_row(header.text, header.dialect, fields, TUFA_MAX_COLUMNS + 1, &body);
    count = TF_MIN(count, TUFA_MAX_COLUMNS + 1);
    while (!tf_span_length(fields[count - 1].text))
        count--;
    for (int i = 0; i < count; i++) {
        if (fields[i].broken)
            return TF_BAD_TABLE(table, "line %lld: a quoted name does not end with its quote",
                                (long long)header.line);
        char *name = tf_field_finish(fields[i]);
        TF_TRY(
            tf_table_add(table, (tf_span){name, name + strlen(name)}, TF_NO_ATTRIBUTE, 1, TF_KIND_UNKNOWN));
    }
    TF_TRY(tf_table_read_rows(table, header.dialect, body, header.line + 1));
    return refuse_summary(table);
}

static tufa_status read_without_header(tufa_table *table, const char *columns)
{
    TF_TRY(tf_table_add_list(table, columns));
    char *row = table->contents;
    while (*row && strchr("#\n", row[strspn(row, " \t\r")]))
        row = tf_next_line(row);
    tf_dialect dialect = {',', true};
    for (const char *separator = separators; *separator; separator++)
        if (tf_split_row(row, (tf_dialect){*separator, true}, nullptr, 0, nullptr) > 1) {
            dialect.separator = *separator;
            break;
        }
    return tf_table_read_rows(table, dialect, table->contents, 1);
}

tufa_status tf_table_read_csv(tufa_table *table, const char *columns)
{
    const header header = find_header(table->contents);
    if (header.text && !columns)
        return read_with_header(table, header);
    if (header.text && !header.commented)
        return TF_BAD_TABLE(table, "line %lld names the columns already", (long long)header.line);
    if (!columns)
        return TF_BAD_TABLE(table, "no header from line 1 on names the columns x and y: add a line such as "
                                   "x,y,z,m, or name the columns");
    return read_without_header(table, columns);
}

static char *write_text(char *to, const char *text)
{
    char *end = (char *)text + strlen(text);
    const bool like_formula =
        strspn(text + strspn(text, " "), TF_FORMULA_STARTS) && !is_number((tf_span){(char *)text, end});
    const bool padded = end > text && (*text == ' ' || end[-1] == ' ');
    if (!like_formula && !padded && *text != '#' && !strpbrk(text, "\",;\t\r\n"))
        return stpcpy(to, text);
    for (to = stpcpy(to, like_formula ? "\"'" : "\""); *text; *to++ = *text++)
        if (*text == '"')
            *to++ = '"';
    return stpcpy(to, "\"");
}

static char *write_cell(const tf_row_writer *writer, const tf_table_column *column, int64_t row, char *to)
{
    if (column->numbers || column->kind == TF_KIND_REAL)
        return tf_table_write_cell(writer, column, row, to);
    return write_text(to, column->texts[row]);
}

tufa_status tf_table_write_csv(const tufa_table *table, char separator, FILE *stream)
{
    tf_row_writer writer = {.table = table, .write_cell = write_cell, .prefix = "", .separator = separator};
    for (; writer.count < table->column_count; writer.count++) {
        char name[2 * TF_NAME_BYTES + 4];
        writer.columns[writer.count] = &table->columns[writer.count];
        write_text(name, table->columns[writer.count].name);
        fprintf(stream, "%s%c", name, writer.count + 1 < table->column_count ? separator : '\n');
    }
    return tf_table_write_rows(&writer, stream);
}
