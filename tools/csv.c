#include "csv.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "command.h"
#include "options.h"

/* Quotes as RFC 4180 says. A spreadsheet runs even quoted text that starts like a formula, unless an
 * apostrophe comes first. */
static void write_text(FILE *stream, const char *text)
{
    const bool like_formula = strspn(text + strspn(text, " "), "=+-@\t\r\n") > 0;
    if (!like_formula && !strpbrk(text, "\",;\t\r\n")) {
        fputs(text, stream);
        return;
    }
    fputs(like_formula ? "\"'" : "\"", stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputc('"', stream);
}

static void write_cell(FILE *stream, const json_t *value)
{
    if (json_is_string(value))
        write_text(stream, json_string_value(value));
    else if (json_is_number(value))
        fprintf(stream, "%.10g", json_number_value(value));
}

static void check_written(const csv_table *table, bool written)
{
    if (!written)
        fail(EXIT_RUN_FAILED, "cannot write %s: %s", table->path, strerror(errno));
}

static void open_with_heading(csv_table *table)
{
    table->stream = fopen(table->path, "w");
    check_written(table, table->stream != nullptr);
    for (const char *const *column = table->columns; *column; column++)
        fprintf(table->stream, "%s%c", *column, column[1] ? ',' : '\n');
}

void csv_write_row(csv_table *table, const json_t *row)
{
    if (!table->stream)
        open_with_heading(table);
    for (const char *const *column = table->columns; *column; column++) {
        write_cell(table->stream, json_object_get(row, *column));
        fputc(column[1] ? ',' : '\n', table->stream);
    }
    check_written(table, fflush(table->stream) == 0 && !ferror(table->stream));
}

void csv_close(csv_table *table)
{
    if (!table->stream)
        return;
    check_written(table, fclose(table->stream) == 0);
    table->stream = nullptr;
    say("wrote %s", table->path);
}

/* The shell would turn "--csv *.tif" into an order to overwrite the first sample. */
const char *parse_csv_name(const char *text, void *target)
{
    static const char *const volume_endings[] = {".tif", ".tiff", ".npy", ".raw"};
    const char *dot = strrchr(text, '.');
    for (int i = 0; dot && i < COUNT_OF(volume_endings); i++)
        if (strcasecmp(dot, volume_endings[i]) == 0)
            return "the table's name rather than a volume's name";
    return parse_text(text, target);
}
