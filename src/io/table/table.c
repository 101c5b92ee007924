/* Tables, and telling a file's format. */
#include "io/table/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/npy.h"

tufa_status tufa_table_create(tufa_context *context, int64_t rows, tufa_table **table)
{
    *table = nullptr;
    if (rows < 0 || rows > TUFA_MAX_PARTICLES)
        return TF_FAIL(context, TUFA_INVALID, "a table has 0 to %d rows, not %lld", TUFA_MAX_PARTICLES,
                       (long long)rows);
    *table = tf_new(context, sizeof **table);
    if (!*table)
        return TUFA_OUT_OF_MEMORY;
    (*table)->context = tf_context_retain(context);
    (*table)->rows = rows;
    (*table)->facts.energy = NAN;
    return TUFA_OK;
}

void tufa_table_destroy(tufa_table *table)
{
    if (!table)
        return;
    for (int i = 0; i < table->column_count; i++) {
        tufa_memory_free(table->context, table->columns[i].numbers);
        tufa_memory_free(table->context, table->columns[i].texts);
        tufa_memory_free(table->context, table->columns[i].storage);
    }
    tufa_memory_free(table->context, table->contents);
    tufa_memory_free(table->context, table->keys);
    tufa_context_destroy(table->context);
    free(table);
}

int64_t tufa_table_rows(const tufa_table *table)
{
    return table->rows;
}

tufa_table_column tufa_table_describe(const tufa_table *table, int column)
{
    if (column < 0 || column >= table->column_count)
        return (tufa_table_column){.attribute = TF_NO_ATTRIBUTE};
    const tf_table_column *own = &table->columns[column];
    return (tufa_table_column){own->name, own->attribute == TF_MOMENTUM ? TUFA_VELOCITY : own->attribute,
                               own->numbers, (const char *const *)own->texts};
}

bool tufa_table_holds(const tufa_table *table, tufa_attribute attribute)
{
    for (int i = 0; i < table->column_count; i++)
        if (tufa_table_describe(table, i).attribute == attribute)
            return true;
    return false;
}

tufa_table_facts *tufa_table_access_facts(tufa_table *table)
{
    return &table->facts;
}

/* Takes off a byte-order mark, and turns a lone carriage return into a newline if there is no other. */
static tufa_status tidy_text(const tufa_table *table, size_t bytes)
{
    char *text = table->contents;
    if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0)
        return TF_BAD_TABLE(table, "the text is UTF-16; save it as UTF-8");
    if (strncmp(text, "PK\3\4", 4) == 0 || strncmp(text, "\x1f\x8b", 2) == 0)
        return TF_BAD_TABLE(table, "a workbook or an archive; unpack it, or save it as CSV");
    if (strlen(text) != bytes)
        return TF_BAD_TABLE(table, "neither text nor a .npy file: byte %zu is zero", strlen(text));
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        memmove(text, text + 3, bytes - 2);
    if (!text[strspn(text, " \t\r\n")])
        return TF_BAD_TABLE(table, "the file is empty");
    for (char *at = strchr(text, '\n') ? nullptr : strchr(text, '\r'); at; at = strchr(at, '\r'))
        *at = '\n';
    return TUFA_OK;
}

static bool starts_with_count(const char *text)
{
    text += strspn(text, " \t");
    const size_t digits = strspn(text, "0123456789");
    return digits && strchr("\n", text[digits + strspn(text + digits, " \t\r")]);
}

static tufa_status read_table(tufa_table *table, const tf_input *input, const tufa_table_options *options)
{
    char magic[sizeof TF_NPY_MAGIC] = {};
    TF_TRY(tf_input_read(input, 0, TF_MIN(input->bytes, (int64_t)sizeof magic - 1), magic));
    if (strcmp(magic, TF_NPY_MAGIC) == 0)
        return tf_table_read_npy(table, input, options);
    TF_TRY(tf_table_allocate(table, input->bytes + 1, 1, &table->contents));
    TF_TRY(tf_input_read(input, 0, input->bytes, table->contents));
    table->contents[input->bytes] = '\0';
    TF_TRY(tidy_text(table, (size_t)input->bytes));
    if (!starts_with_count(table->contents))
        return tf_table_read_csv(table, options->columns);
    return options->columns ? TF_BAD_TABLE(table, "an XYZ file names its own columns")
                            : tf_table_read_xyz(table);
}

static tufa_status add_z(tufa_table *table)
{
    table->facts.flat = tf_table_find(table, TUFA_POSITION, 2) < 0;
    for (tufa_attribute held = 0; held <= TF_MOMENTUM && table->facts.flat; held++) {
        if (!tf_is_state(held) || tf_table_find(table, held, 1) < 0 || tf_table_find(table, held, 2) >= 0)
            continue;
        char *name = (char *)tf_column_name(held, 2);
        TF_TRY(tf_table_add(table, (tf_span){name, name + strlen(name)}, TF_NO_ATTRIBUTE, 1, TF_KIND_REAL));
        double **numbers = &table->columns[table->column_count - 1].numbers;
        TF_TRY(tf_table_allocate(table, table->rows, sizeof **numbers, numbers));
        for (int64_t row = 0; row < table->rows; row++)
            (*numbers)[row] = 0;
    }
    return TUFA_OK;
}

tufa_status tufa_table_read(tufa_context *context, const char *path, const tufa_table_options *options,
                            tufa_table **table)
{
    *table = nullptr;
    tf_input input;
    TF_TRY(tf_input_open(context, path, &input));
    input.path = nullptr; /* all messages get it below */
    tufa_status status = tufa_table_create(context, 0, table);
    if (status == TUFA_OK)
        status = read_table(*table, &input, options ? options : &(tufa_table_options){});
    close(input.descriptor);
    if (status == TUFA_OK && options && options->add_z)
        status = add_z(*table);
    if (status == TUFA_OK) {
        tf_table_survey(*table);
        return TUFA_OK;
    }
    tufa_table_destroy(*table);
    *table = nullptr;
    return TF_FAIL(context, status, "%s: %s", path, tufa_context_error(context));
}
