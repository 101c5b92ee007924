/* A table's insides, and its formats. */
#ifndef TF_TABLE_H
#define TF_TABLE_H

#include <stdio.h>

#include <tufa/table.h>

#include "io/input.h"

enum {
    TF_NO_ATTRIBUTE = -1,
    TF_MOMENTUM = TUFA_FIRST_OWN_ATTRIBUTE, /* which some files give in place of velocity */
    TF_NAME_BYTES = 256,
};

/* With extended XYZ's letters. */
typedef enum {
    TF_KIND_UNKNOWN,
    TF_KIND_INTEGER = 'I',
    TF_KIND_REAL = 'R',
    TF_KIND_LOGICAL = 'L',
    TF_KIND_TEXT = 'S',
} tf_column_kind;

typedef struct {
    char name[TF_NAME_BYTES];
    tufa_attribute attribute; /* one that every set has, TF_MOMENTUM or TF_NO_ATTRIBUTE */
    int component, width;     /* its place in a vector, and that vector's length */
    tf_column_kind kind;
    double *numbers;
    char **texts;
    char *storage;  /* of the texts, unless they lie in the file's */
    size_t longest; /* of the texts */
} tf_table_column;

struct tufa_table {
    tufa_context *context;
    int64_t rows;
    tufa_table_facts facts;
    char *contents; /* of a text file */
    char *keys;     /* XYZ's other key=value pairs */
    int column_count;
    tf_table_column columns[TUFA_MAX_COLUMNS];
};

/* Part of a text. */
typedef struct {
    char *begin, *end;
} tf_span;

static inline int tf_span_length(tf_span span)
{
    return (int)TF_MIN(span.end - span.begin, INT32_MAX);
}

tufa_status tf_table_allocate(const tufa_table *table, int64_t count, size_t size, void *memory);

/* Names: names.c */

/* The attribute that a column of this name holds, or TF_NO_ATTRIBUTE. */
tufa_attribute tf_column_meaning(tf_span name, int *component);

/* The same for a name of a whole vector, such as "pos". */
tufa_attribute tf_property_meaning(tf_span name, int width);

/* What files that are written call an attribute's component, or in XYZ all of it. */
const char *tf_column_name(tufa_attribute attribute, int component);
const char *tf_property_name(tufa_attribute attribute);

/* Whether a set takes this attribute from a file, rather than computing it. */
bool tf_is_state(tufa_attribute attribute);

/* Columns: columns.c */

/* Adds `width` columns without values. A scalar's name tells what it means only if `attribute` does not. */
tufa_status tf_table_add(tufa_table *table, tf_span name, tufa_attribute attribute, int width,
                         tf_column_kind kind);

/* Adds a column for each name in a list such as "x,y,z". */
tufa_status tf_table_add_list(tufa_table *table, const char *names);

/* The index of the column that holds a component, or -1. */
int tf_table_find(const tufa_table *table, tufa_attribute attribute, int component);

/* Refuses columns that mean the same, and gives those that are numbers or texts their arrays. */
tufa_status tf_table_open_rows(tufa_table *table, int64_t rows);

/* Finds the kind of each column of texts where that is unknown, and its longest text. */
void tf_table_survey(tufa_table *table);

/* Formats. Messages lack the file's name, which the caller adds. */
tufa_status tf_table_read_csv(tufa_table *table, const char *columns);
tufa_status tf_table_read_xyz(tufa_table *table);
tufa_status tf_table_read_npy(tufa_table *table, const tf_input *input, const tufa_table_options *options);

#define TF_BAD_TABLE(table, ...) TF_FAIL((table)->context, TUFA_INVALID, __VA_ARGS__)

/* How a format writes rows: write.c */
typedef struct tf_row_writer {
    const tufa_table *table;
    /* Returns the end of what it wrote. */
    char *(*write_cell)(const struct tf_row_writer *writer, const tf_table_column *column, int64_t row,
                        char *to);
    const char *prefix; /* of each row */
    char separator;     /* 0 in a binary file, whose rows do not end in a newline either */
    int count;
    const tf_table_column *columns[TUFA_MAX_COLUMNS];
} tf_row_writer;

tufa_status tf_table_write_rows(const tf_row_writer *writer, FILE *stream);

/* Writes a cell as it is. */
char *tf_table_write_cell(const tf_row_writer *writer, const tf_table_column *column, int64_t row, char *to);

/* A name for formats that take only distinct ones of letters, digits and underscores. */
void tf_table_plain_name(const tufa_table *table, const tf_table_column *column,
                         char name[TF_NAME_BYTES + 16]);

tufa_status tf_table_write_csv(const tufa_table *table, char separator, FILE *stream);
tufa_status tf_table_write_xyz(const tufa_table *table, FILE *stream);
tufa_status tf_table_write_npy(const tufa_table *table, FILE *stream);
tufa_status tf_table_check_xyz(const tufa_table *table);

#endif
