/* Tables for spreadsheets and data frames, written a row at a time. */
#ifndef TOOLS_CSV_H
#define TOOLS_CSV_H

#include <jansson.h>
#include <stdio.h>

typedef struct {
    const char *path;
    const char *const *columns; /* ended by NULL */
    FILE *stream;               /* NULL until the first row */
} csv_table;

/* Writes the members of an object that the columns name; null or absent ones leave an empty cell. The first
 * row replaces the file, and each is there at once, so a run that is stopped keeps them. Fails if it cannot
 * write. */
void csv_write_row(csv_table *table, const json_t *row);

void csv_close(csv_table *table);

const char *parse_csv_name(const char *text, void *target); /* const char * */

#endif
