/* Writing a table as a structured NumPy array, with a field for each column. */
#include <stdlib.h>
#include <string.h>

#include "io/npy.h"
#include "io/table/decimal.h"
#include "io/table/table.h"
#include "io/table/utf8.h"

static size_t text_length(const tf_table_column *column)
{
    return TF_MAX(column->longest, 1);
}

static char *write_cell(const tf_row_writer *writer, const tf_table_column *column, int64_t row, char *to)
{
    (void)writer;
    if (column->numbers)
        return mempcpy(to, &column->numbers[row], sizeof(double));
    const char *text = column->texts[row];
    double real = 0;
    char mark;
    switch (column->kind) {
    case TF_KIND_INTEGER: return mempcpy(to, &(int64_t){strtoll(text, nullptr, 10)}, sizeof(int64_t));
    case TF_KIND_LOGICAL: return mempcpy(to, &(uint8_t){(*text | ' ') == 't'}, 1);
    case TF_KIND_REAL:
        tf_decimal_parse(text, text + strlen(text), &real, &mark);
        return mempcpy(to, &real, sizeof real);
    default:
        for (size_t i = 0; i < text_length(column); i++)
            to = mempcpy(to, &(uint32_t){*text ? tf_utf8_take(&text) : 0}, sizeof(uint32_t));
        return to;
    }
}

static char *describe_field(const tufa_table *table, const tf_table_column *column, char *to)
{
    char name[TF_NAME_BYTES + 16];
    tf_table_plain_name(table, column, name);
    to = stpcpy(to, "('");
    for (const char *at = name; *at;)
        to = tf_utf8_write(to, tf_utf8_take(&at));
    to += sprintf(to, "', '%c", TF_HOST_IS_BIG_ENDIAN ? '>' : '<');
    if (column->kind == TF_KIND_TEXT)
        return to + sprintf(to, "U%zu'), ", text_length(column));
    return to + sprintf(to, "%s'), ",
                        column->kind == TF_KIND_REAL      ? "f8"
                        : column->kind == TF_KIND_INTEGER ? "i8"
                                                          : "b1");
}

tufa_status tf_table_write_npy(const tufa_table *table, FILE *stream)
{
    tf_row_writer writer = {.table = table, .write_cell = write_cell, .prefix = ""};
    char *fields, shape[32];
    TF_TRY(tf_allocate_in(table->context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, table->column_count,
                          (size_t)3 * TF_NAME_BYTES, &fields));
    char *end = stpcpy(fields, "[");
    for (; writer.count < table->column_count; writer.count++) {
        writer.columns[writer.count] = &table->columns[writer.count];
        end = describe_field(table, &table->columns[writer.count], end);
    }
    stpcpy(end, "]");
    snprintf(shape, sizeof shape, "%lld,", (long long)table->rows);
    tf_npy_write_header(fields, shape, stream);
    tufa_memory_free(table->context, fields);
    return tf_table_write_rows(&writer, stream);
}
