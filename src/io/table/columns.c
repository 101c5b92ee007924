/* A table's columns, as the readers build them. */
#include <string.h>
#include <strings.h>

#include "io/table/decimal.h"
#include "io/table/table.h"

tufa_status tf_table_allocate(const tufa_table *table, int64_t count, size_t size, void *memory)
{
    return tf_allocate_in(table->context, TUFA_HOST_MEMORY, TUFA_OWNER_PARTICLES, count, size, memory);
}

tufa_status tf_table_add(tufa_table *table, tf_span name, tufa_attribute attribute, int width,
                         tf_column_kind kind)
{
    const int length = tf_span_length(name), longest = TF_NAME_BYTES - 8;
    if (width > TUFA_MAX_COLUMNS - table->column_count)
        return TF_BAD_TABLE(table, "there are more than %d columns", TUFA_MAX_COLUMNS);
    if (length > longest)
        return TF_BAD_TABLE(table, "the column name '%.20s...' is longer than %d bytes", name.begin, longest);
    for (int c = 0; c < width; c++) {
        tf_table_column *column = &table->columns[table->column_count++];
        *column = (tf_table_column){.attribute = attribute, .component = c, .width = width, .kind = kind};
        if (attribute != TF_NO_ATTRIBUTE)
            snprintf(column->name, TF_NAME_BYTES, "%s", tf_column_name(attribute, c));
        else
            snprintf(column->name, TF_NAME_BYTES, width > 1 ? "%.*s_%d" : "%.*s", length, name.begin, c);
        if (attribute == TF_NO_ATTRIBUTE && width == 1)
            column->attribute = tf_column_meaning(name, &column->component);
    }
    return TUFA_OK;
}

tufa_status tf_table_add_list(tufa_table *table, const char *names)
{
    for (char *at = (char *)names; *(at += strspn(at, ", "));) {
        const tf_span name = {at, at + strcspn(at, ", ")};
        TF_TRY(tf_table_add(table, name, TF_NO_ATTRIBUTE, 1, TF_KIND_UNKNOWN));
        at = name.end;
    }
    return TUFA_OK;
}

int tf_table_find(const tufa_table *table, tufa_attribute attribute, int component)
{
    for (int i = 0; i < table->column_count; i++)
        if (table->columns[i].attribute == attribute && table->columns[i].component == component)
            return i;
    return -1;
}

/* Beside z, Z is the atomic number. */
static tufa_status settle_meanings(tufa_table *table)
{
    tf_table_column *end = table->columns + table->column_count;
    for (tf_table_column *column = table->columns; column < end; column++)
        for (const tf_table_column *other = table->columns; other < end; other++)
            if (strcmp(column->name, "Z") == 0 && strcmp(other->name, "z") == 0) {
                column->attribute = TF_NO_ATTRIBUTE;
                column->component = 0;
            }
    for (const tf_table_column *column = table->columns; column < end; column++) {
        const tf_table_column *first =
            &table->columns[tf_table_find(table, column->attribute, column->component)];
        if (column->attribute != TF_NO_ATTRIBUTE && first != column)
            return TF_BAD_TABLE(table, "the columns '%s' and '%s' both mean %s", first->name, column->name,
                                tf_column_name(column->attribute, column->component));
    }
    return tufa_table_holds(table, TUFA_POSITION) ? TUFA_OK
                                                  : TF_BAD_TABLE(table, "no column holds positions");
}

tufa_status tf_table_open_rows(tufa_table *table, int64_t rows)
{
    if (rows > TUFA_MAX_PARTICLES)
        return TF_BAD_TABLE(table, "there are more than %d rows", TUFA_MAX_PARTICLES);
    table->rows = rows;
    TF_TRY(settle_meanings(table));
    for (tf_table_column *column = table->columns; column < table->columns + table->column_count; column++) {
        if (tf_is_state(column->attribute))
            column->kind = TF_KIND_REAL;
        if (column->kind == TF_KIND_REAL)
            TF_TRY(tf_table_allocate(table, rows, sizeof *column->numbers, &column->numbers));
        else
            TF_TRY(tf_table_allocate(table, rows, sizeof *column->texts, &column->texts));
    }
    return TUFA_OK;
}

enum {
    MAY_BE_INTEGER = 1,
    MAY_BE_REAL = 2,
    MAY_BE_LOGICAL = 4,
};

/* A code such as 007, or a whole number too long for 64 bits, is text: a number would not keep it. */
static int possible_kinds(const char *text, size_t length, bool decimal_commas)
{
    const char *digits = text + (*text == '-' || *text == '+');
    const size_t count = strspn(digits, "0123456789");
    if (count > 1 && *digits == '0')
        return 0;
    if (count && !digits[count]) {
        const bool fits = count < 19 || (count == 19 && strcmp(digits, "9223372036854775807") <= 0);
        return fits ? MAY_BE_INTEGER | MAY_BE_REAL : 0;
    }
    double value;
    char mark;
    if (tf_decimal_parse(text, text + length, &value, &mark))
        return mark != (decimal_commas ? '.' : ',') && !strpbrk(text, "dD") ? MAY_BE_REAL : 0;
    return strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0 ? MAY_BE_LOGICAL : 0;
}

static void survey_column(const tufa_table *table, tf_table_column *column)
{
    const bool commas = table->facts.decimal_commas, unknown = column->kind == TF_KIND_UNKNOWN;
    int kinds = MAY_BE_INTEGER | MAY_BE_REAL | MAY_BE_LOGICAL;
    size_t longest = 0;
#pragma omp parallel for reduction(& : kinds) reduction(max : longest) num_threads(table->context->threads)
    for (int64_t row = 0; row < table->rows; row++) {
        const size_t length = strlen(column->texts[row]);
        longest = TF_MAX(longest, length);
        if (unknown && kinds)
            kinds &= possible_kinds(column->texts[row], length, commas);
    }
    column->longest = longest;
    if (unknown)
        column->kind = kinds & MAY_BE_INTEGER   ? TF_KIND_INTEGER
                       : kinds & MAY_BE_REAL    ? TF_KIND_REAL
                       : kinds & MAY_BE_LOGICAL ? TF_KIND_LOGICAL
                                                : TF_KIND_TEXT;
    for (int64_t row = 0; commas && column->kind == TF_KIND_REAL && row < table->rows; row++) {
        char *mark = strchr(column->texts[row], ',');
        if (mark)
            *mark = '.';
    }
}

void tf_table_survey(tufa_table *table)
{
    for (int i = 0; i < table->column_count; i++)
        if (table->columns[i].texts)
            survey_column(table, &table->columns[i]);
}
