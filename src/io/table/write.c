/* Saving a table. Threads format batches of rows, and take turns to write them. */
#include <omp.h>
#include <string.h>
#include <strings.h>

#include "core/file.h"
#include "io/table/decimal.h"
#include "io/table/table.h"

enum {
    BATCH_BYTES = 1 << 20,
};

char *tf_table_write_cell(const tf_row_writer *writer, const tf_table_column *column, int64_t row, char *to)
{
    (void)writer;
    return column->numbers ? tf_decimal_format(to, column->numbers[row]) : stpcpy(to, column->texts[row]);
}

static void simplify_name(const char *name, char *plain)
{
    for (; *name; name++) {
        const bool letter = (*name | ' ') >= 'a' && (*name | ' ') <= 'z';
        *plain++ = (char)(letter || (*name >= '0' && *name <= '9') || (*name & 0x80) ? *name : '_');
    }
    *plain = '\0';
}

void tf_table_plain_name(const tufa_table *table, const tf_table_column *column,
                         char name[TF_NAME_BYTES + 16])
{
    const bool known = column->attribute != TF_NO_ATTRIBUTE;
    char plain[TF_NAME_BYTES], other_name[TF_NAME_BYTES];
    simplify_name(known ? tf_column_name(column->attribute, column->component) : column->name, plain);
    int component;
    const bool gains_meaning =
        !known && strcmp(plain, column->name) != 0 && /* as m* would */
        tf_column_meaning((tf_span){plain, plain + strlen(plain)}, &component) != TF_NO_ATTRIBUTE;
    bool taken = !*plain || gains_meaning;
    for (const tf_table_column *other = table->columns; other < column && !taken && !known; other++) {
        simplify_name(other->name, other_name);
        taken = strcmp(plain, other_name) == 0;
    }
    const int length =
        taken ? sprintf(name, "column%d%s", (int)(column - table->columns) + 1, *plain ? "_" : "") : 0;
    stpcpy(name + length, plain);
}

static char *write_row(const tf_row_writer *writer, int64_t row, char *to)
{
    to = stpcpy(to, writer->prefix);
    for (int i = 0; i < writer->count; i++) {
        to = writer->write_cell(writer, writer->columns[i], row, to);
        if (writer->separator)
            *to++ = (char)(i + 1 < writer->count ? writer->separator : '\n');
    }
    return to;
}

tufa_status tf_table_write_rows(const tf_row_writer *writer, FILE *stream)
{
    const tufa_table *table = writer->table;
    size_t row_bytes = strlen(writer->prefix) + 1;
    for (int i = 0; i < writer->count; i++)
        row_bytes += TF_DECIMAL_BYTES + sizeof(uint32_t) * writer->columns[i]->longest;
    const int64_t batch = tf_divide_up(BATCH_BYTES, (int64_t)row_bytes);
    const int threads = (int)TF_MIN(table->context->threads, table->rows / batch + 1);
    char *buffers;
    TF_TRY(tf_allocate_in(table->context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, threads * batch, row_bytes,
                          &buffers));
#pragma omp parallel for ordered schedule(dynamic) num_threads(threads)
    for (int64_t first = 0; first < table->rows; first += batch) {
        char *buffer = buffers + omp_get_thread_num() * batch * row_bytes, *end = buffer;
        for (int64_t row = first; row < TF_MIN(first + batch, table->rows); row++)
            end = write_row(writer, row, end);
#pragma omp ordered
        fwrite(buffer, 1, (size_t)(end - buffer), stream);
    }
    tufa_memory_free(table->context, buffers);
    return TUFA_OK;
}

static bool ends_in(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static bool is_xyz(const char *path)
{
    return ends_in(path, ".xyz") || ends_in(path, ".extxyz");
}

tufa_status tufa_table_check_save(const tufa_table *table, const char *path)
{
    if (!table->column_count)
        return TF_BAD_TABLE(table, "the table has no columns to save");
    return is_xyz(path) ? tf_table_check_xyz(table) : TUFA_OK;
}

typedef struct {
    const tufa_table *table;
    const char *path;
} table_file;

static tufa_status write_table(tufa_context *context, FILE *stream, void *user)
{
    (void)context;
    const table_file *file = user;
    if (is_xyz(file->path))
        return tf_table_write_xyz(file->table, stream);
    if (ends_in(file->path, ".npy"))
        return tf_table_write_npy(file->table, stream);
    return tf_table_write_csv(file->table, ends_in(file->path, ".tsv") ? '\t' : ',', stream);
}

tufa_status tufa_table_save(const tufa_table *table, const char *path)
{
    TF_TRY(tufa_table_check_save(table, path));
    return tf_file_replace(table->context, path, write_table, &(table_file){table, path});
}
