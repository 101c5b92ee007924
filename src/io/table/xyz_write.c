/* Writing extended XYZ. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "io/table/decimal.h"
#include "io/table/table.h"

tufa_status tf_table_check_xyz(const tufa_table *table)
{
    for (int axis = 0; axis < 3; axis++)
        if (tf_table_find(table, TUFA_POSITION, axis) < 0)
            return TF_BAD_TABLE(table, "XYZ needs the columns x, y and z");
    for (const tf_table_column *column = table->columns; column < table->columns + table->column_count;
         column++)
        for (int64_t row = 0; column->texts && row < table->rows; row++)
            if (!*column->texts[row] || strpbrk(column->texts[row], " \t\r\n"))
                return TF_BAD_TABLE(
                    table,
                    "XYZ cannot hold text that is empty or has spaces, as particle %lld's '%s' "
                    "does; CSV and .npy can",
                    (long long)row, column->name);
    return TUFA_OK;
}

static char *write_cell(const tf_row_writer *writer, const tf_table_column *column, int64_t row, char *to)
{
    if (column->kind == TF_KIND_LOGICAL)
        return stpcpy(to, (*column->texts[row] | ' ') == 't' ? "T" : "F");
    return tf_table_write_cell(writer, column, row, to);
}

static bool is_listed(const tf_row_writer *writer, const tf_table_column *column)
{
    for (int i = 0; i < writer->count; i++)
        if (writer->columns[i] == column)
            return true;
    return false;
}

/* An attribute's components go together, wherever their columns stand. */
static void list_attribute(tf_row_writer *writer, tufa_attribute attribute, FILE *stream)
{
    const tufa_table *table = writer->table;
    const int width = tf_column_name(attribute, 1) ? 3 : 1;
    for (int c = 0; c < width; c++) {
        const int index = tf_table_find(table, attribute, c);
        if (index < 0 || !strchr("IR", (int)table->columns[index].kind))
            return;
    }
    for (int c = 0; c < width; c++)
        writer->columns[writer->count++] = &table->columns[tf_table_find(table, attribute, c)];
    fprintf(stream, ":%s:R:%d", tf_property_name(attribute), width);
}

static void list_other(tf_row_writer *writer, const tf_table_column *column, FILE *stream)
{
    char name[TF_NAME_BYTES + 16];
    tf_table_plain_name(writer->table, column, name);
    const int width = column->attribute == TF_NO_ATTRIBUTE ? column->width : 1;
    if (width > 1)
        *strrchr(name, '_') = '\0';
    for (int c = 0; c < width; c++)
        writer->columns[writer->count++] = column + c;
    fprintf(stream, ":%s:%c:%d", name, column->kind, width);
}

/* Readers expect a species first, and know X as no element in particular. */
static void write_properties(tf_row_writer *writer, FILE *stream)
{
    const tf_table_column *first = writer->table->columns, *end = first + writer->table->column_count;
    for (const tf_table_column *column = first; column < end && !writer->count; column++)
        if (column->texts && strcasecmp(column->name, "species") == 0)
            writer->columns[writer->count++] = column;
    writer->prefix = writer->count ? "" : "X ";
    fputs("Properties=species:S:1", stream);
    for (tufa_attribute attribute = 0; attribute <= TF_MOMENTUM; attribute++)
        list_attribute(writer, attribute, stream);
    for (const tf_table_column *column = first; column < end; column++)
        if (!is_listed(writer, column))
            list_other(writer, column, stream);
}

static void write_number(const char *before, double value, FILE *stream)
{
    char text[TF_DECIMAL_BYTES];
    *tf_decimal_format(text, value) = '\0';
    fprintf(stream, "%s%s%s", before, text, strpbrk(text, ".en") ? "" : ".0");
}

tufa_status tf_table_write_xyz(const tufa_table *table, FILE *stream)
{
    const tufa_table_facts *facts = &table->facts;
    bool has_cell = false;
    for (int i = 0; i < 9; i++)
        has_cell |= facts->domain.edges[i / 3][i % 3] != 0;
    fprintf(stream, "%lld\n", (long long)table->rows);
    for (int i = 0; has_cell && i < 9; i++)
        write_number(i ? " " : "Lattice=\"", facts->domain.edges[i / 3][i % 3], stream);
    fputs(has_cell ? "\" " : "", stream);
    tf_row_writer writer = {.table = table, .write_cell = write_cell, .separator = ' '};
    write_properties(&writer, stream);
    if (isfinite(facts->energy))
        write_number(" energy=", facts->energy, stream);
    fprintf(stream, " pbc=\"%c %c %c\"%s\n", "FT"[facts->domain.periodic[0]], "FT"[facts->domain.periodic[1]],
            "FT"[facts->domain.periodic[2]], table->keys ? table->keys : "");
    return tf_table_write_rows(&writer, stream);
}
