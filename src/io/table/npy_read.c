/* Reading a table from a NumPy array: a plain one of N x k, or a structured one. */
#include <stdlib.h>
#include <string.h>

#include "io/npy.h"
#include "io/table/decimal.h"
#include "io/table/table.h"
#include "io/table/utf8.h"

/* Where a column's values lie among the array's bytes. */
typedef struct {
    tf_npy_dtype dtype;
    int64_t offset, stride;
} source;

typedef struct {
    tufa_table *table;
    int64_t row_bytes;
    source sources[TUFA_MAX_COLUMNS];
} array_reader;

static tf_column_kind kind_of(tf_npy_dtype dtype)
{
    return dtype.letter == 'f'          ? TF_KIND_REAL
           : dtype.letter == 'b'        ? TF_KIND_LOGICAL
           : strchr("iu", dtype.letter) ? TF_KIND_UNKNOWN /* since not every unsigned one fits a signed one */
                                        : TF_KIND_TEXT;
}

static const char *default_columns(int64_t count, bool dipoles)
{
    switch (count) {
    case 2: return "x,y";
    case 3: return "x,y,z";
    case 4: return "x,y,z,m";
    case 6: return dipoles ? "x,y,z,mx,my,mz" : "x,y,z,vx,vy,vz";
    case 7: return dipoles ? "x,y,z,m,mx,my,mz" : "x,y,z,m,vx,vy,vz";
    case 10: return "x,y,z,m,vx,vy,vz,mx,my,mz";
    default: return nullptr;
    }
}

static tufa_status plan_plain(array_reader *reader, const tf_npy_header *header,
                              const tufa_table_options *options)
{
    tufa_table *table = reader->table;
    tf_npy_dtype dtype;
    if (!tf_npy_parse_dtype(header->descr, &dtype) || !strchr("fiu", dtype.letter))
        return TF_BAD_TABLE(table, "its dtype is not an integer or a float of up to 64 bits");
    if (header->rank != 2)
        return TF_BAD_TABLE(table, "the array needs 2 indices, [particle, column], not %d", header->rank);
    const long long count = header->shape[1];
    const char *names = options->columns ? options->columns : default_columns(count, options->dipoles);
    if (!names)
        return TF_BAD_TABLE(table,
                            "the array has %lld columns rather than 2, 3, 4, 6, 7 or 10: name the columns%s",
                            count, count > header->shape[0] ? ", or transpose it" : "");
    TF_TRY(tf_table_add_list(table, names));
    if (count != table->column_count)
        return TF_BAD_TABLE(table, "the array has %lld columns, but %d are named", count,
                            table->column_count);
    reader->row_bytes = count * dtype.bytes;
    for (int i = 0; i < count; i++) {
        table->columns[i].kind = kind_of(dtype);
        reader->sources[i] = header->fortran_order
                                 ? (source){dtype, i * header->shape[0] * dtype.bytes, dtype.bytes}
                                 : (source){dtype, i * dtype.bytes, reader->row_bytes};
    }
    return TUFA_OK;
}

/* Moves past ('name', 'dtype') or ('name', 'dtype', (width,)). */
static bool parse_field(char **text, tf_span *name, tf_npy_dtype *dtype, long *width)
{
    char *at = *text + 1;
    if (*at != '\'' && *at != '"')
        return false;
    *name = (tf_span){at + 1, strchrnul(at + 1, *at)};
    at = name->end + (*name->end != '\0');
    at = (char *)tf_npy_parse_dtype(at + strspn(at, ", "), dtype);
    if (!at)
        return false;
    at += strspn(at, ", ");
    *width = 1;
    if (*at == '(') {
        *width = strtol(at + 1, &at, 10);
        at += strspn(at, "L, ");
        at += *at == ')';
    }
    *text = at + 1;
    return *at == ')' && *width >= 1 && *width <= INT32_MAX;
}

/* Of a name that is too long, enough is left for it to be refused. */
static tf_span recode_latin1(tf_span name, char *room)
{
    char *end = room;
    for (; name.begin < name.end && end < room + TF_NAME_BYTES - 2; name.begin++)
        end = tf_utf8_write(end, (uint8_t)*name.begin);
    return (tf_span){room, end};
}

static tufa_status plan_structured(array_reader *reader, const tf_npy_header *header)
{
    tufa_table *table = reader->table;
    if (header->rank != 1)
        return TF_BAD_TABLE(table, "a structured array needs 1 index, not %d", header->rank);
    for (char *at = (char *)header->descr + 1; *(at += strspn(at, ", ")) != ']';) {
        const char *field = at;
        tf_span name;
        tf_npy_dtype dtype;
        long width;
        if (*at != '(' || !parse_field(&at, &name, &dtype, &width) ||
            (dtype.letter == 'V' && (tf_span_length(name) || width > 1)))
            return TF_BAD_TABLE(table, "the field at %.30s is not a number, a text or a vector of those",
                                field);
        char room[TF_NAME_BYTES];
        name = header->latin1 ? recode_latin1(name, room) : name;
        const int first = table->column_count;
        if (dtype.letter != 'V') /* padding */
            TF_TRY(tf_table_add(table, name,
                                width > 1 ? tf_property_meaning(name, (int)width) : TF_NO_ATTRIBUTE,
                                (int)width, kind_of(dtype)));
        for (int i = first; i < table->column_count; i++)
            reader->sources[i] = (source){dtype, reader->row_bytes + (i - first) * dtype.bytes, 0};
        reader->row_bytes += width * dtype.bytes;
    }
    for (int i = 0; i < table->column_count; i++)
        reader->sources[i].stride = reader->row_bytes;
    return TUFA_OK;
}

/* Up to 8 bytes, at any alignment. */
typedef union {
    uint8_t bytes[8];
    uint32_t character;
    int64_t integer;
    uint64_t natural;
} scalar;

static scalar load(const char *from, int64_t bytes, bool big_endian)
{
    scalar value = {};
    for (int64_t i = 0; i < bytes; i++)
        value.bytes[i] = (uint8_t)from[big_endian == TF_HOST_IS_BIG_ENDIAN ? i : bytes - 1 - i];
    return value;
}

static void write_text(char *to, const char *from, tf_npy_dtype dtype)
{
    if (dtype.letter == 'S') {
        *(char *)mempcpy(to, from, (size_t)dtype.bytes) = '\0';
        return;
    }
    if (dtype.letter == 'U') {
        for (int64_t i = 0; i < dtype.bytes; i += 4)
            to = tf_utf8_write(to, load(from + i, 4, dtype.big_endian).character);
        *to = '\0';
        return;
    }
    const scalar value = load(from, dtype.bytes, dtype.big_endian);
    if (dtype.letter == 'b')
        stpcpy(to, value.natural ? "True" : "False");
    else if (dtype.type == TUFA_U64)
        sprintf(to, "%llu", (unsigned long long)value.natural);
    else
        sprintf(to, "%lld",
                (long long)(dtype.bytes == 8 ? value.integer : (int64_t)tufa_value_load(&value, dtype.type)));
}

static tufa_status fill_column(const tufa_table *table, tf_table_column *column, source source,
                               const char *values)
{
    const tf_npy_dtype dtype = source.dtype;
    const bool text = kind_of(dtype) == TF_KIND_TEXT;
    const size_t text_bytes = text ? (size_t)dtype.bytes + 1 : TF_DECIMAL_BYTES;
    if (column->numbers && text)
        return TF_BAD_TABLE(table, "the field %s holds text rather than numbers", column->name);
    if (column->texts)
        TF_TRY(tf_table_allocate(table, table->rows, text_bytes, &column->storage));
#pragma omp parallel for num_threads(table->context->threads)
    for (int64_t row = 0; row < table->rows; row++) {
        const char *from = values + source.offset + row * source.stride;
        if (column->numbers) {
            const scalar value = load(from, dtype.bytes, dtype.big_endian);
            column->numbers[row] = tufa_value_load(&value, dtype.type);
        } else if (column->texts) {
            column->texts[row] = column->storage + row * text_bytes;
            write_text(column->texts[row], from, dtype);
        }
    }
    return TUFA_OK;
}

tufa_status tf_table_read_npy(tufa_table *table, const tf_input *input, const tufa_table_options *options)
{
    tf_npy_header header;
    TF_TRY(tf_npy_read_header(input, &header));
    array_reader reader = {.table = table};
    const bool structured = *header.descr == '[';
    if (structured && options->columns)
        return TF_BAD_TABLE(table, "a structured array names its own columns");
    TF_TRY(structured ? plan_structured(&reader, &header) : plan_plain(&reader, &header, options));
    const int64_t rows = header.shape[0];
    TF_TRY(tf_input_require(input, (double)header.values_offset + (double)rows * (double)reader.row_bytes));
    TF_TRY(tf_table_open_rows(table, rows));
    char *values;
    TF_TRY(tf_allocate_in(table->context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, rows, reader.row_bytes,
                          &values));
    tufa_status status = tf_input_read(input, header.values_offset, rows * reader.row_bytes, values);
    for (int i = 0; i < table->column_count && status == TUFA_OK; i++)
        status = fill_column(table, &table->columns[i], reader.sources[i], values);
    tufa_memory_free(table->context, values);
    return status;
}
