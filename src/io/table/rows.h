/* Lines of fields, as CSV and XYZ files have them. The text ends in a null. */
#ifndef TF_ROWS_H
#define TF_ROWS_H

#include "io/table/table.h"

/* A spreadsheet runs text that starts with one of these, unless an apostrophe comes first. */
#define TF_FORMULA_STARTS "=+-@\t\r\n"

typedef struct {
    char separator; /* a space stands for any run of spaces and tabs */
    bool csv;       /* with quotes and comments */
} tf_dialect;

typedef struct {
    tf_span text; /* without spaces or quotes around it */
    bool quoted;
    bool broken; /* its quote is not closed, or more follows that */
} tf_field;

/* Splits off up to `most` fields, and returns how many the row has. Unless it is NULL, *next gets the start
 * of the row after it. */
int tf_split_row(char *row, tf_dialect dialect, tf_field *fields, int most, char **next);

/* The start of the next line, or the text's end. */
char *tf_next_line(char *line);

/* Turns a field into a string where it lies, which spoils the row for another split. */
char *tf_field_finish(tf_field field);

/* Fills the table's columns from all rows from `first` on, which is line number `line`. */
tufa_status tf_table_read_rows(tufa_table *table, tf_dialect dialect, char *first, int64_t line);

#endif
