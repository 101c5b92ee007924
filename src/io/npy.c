/* The header of a .npy file: a magic word, a version, a length and a Python dictionary. */
#include "io/npy.h"

#include <stdlib.h>
#include <string.h>

#include <tufa/grid.h>

enum {
    ALIGNMENT = 64, /* of the values */
};

/* The text of a key's value, or "" if the dictionary lacks it. A field may have a key's name, but no colon.
 */
static const char *find_value(const char *dictionary, const char *key)
{
    for (const char *found = dictionary; (found = strstr(found, key)); found++) {
        const char *colon = found + strlen(key) + strspn(found + strlen(key), "'\" ");
        if (*colon == ':')
            return colon + 1 + strspn(colon + 1, " ");
    }
    return dictionary + strlen(dictionary);
}

const char *tf_npy_parse_dtype(const char *text, tf_npy_dtype *dtype)
{
    if (strnlen(text, 4) < 4 || !strchr("'\"", text[0]) || !strchr("<>|=", text[1]))
        return nullptr;
    char *end;
    const long size = strtol(text + 3, &end, 10);
    if (*end != text[0] || size < 0 || size > INT32_MAX)
        return nullptr;
    *dtype = (tf_npy_dtype){
        .letter = text[2],
        .bytes = text[2] == 'U' ? 4 * size : size,
        .big_endian = text[1] == '>' || (text[1] == '=' && TF_HOST_IS_BIG_ENDIAN),
    };
    if (strchr("SUV", dtype->letter))
        return end + 1;
    const char letter = (char)(dtype->letter == 'b' && size == 1 ? 'u' : dtype->letter);
    for (; dtype->type < TUFA_TYPE_COUNT; dtype->type++)
        if (letter == *tf_npy_type_code(dtype->type) && size == tufa_type_size(dtype->type))
            return end + 1;
    return nullptr;
}

static tufa_status parse_shape(const tf_input *input, const char *text, tf_npy_header *header)
{
    if (*text++ != '(')
        return TF_REFUSE(input, "its .npy header has no shape");
    for (header->rank = 0; *text != ')'; header->rank++) {
        char *end;
        const long long extent = strtoll(text, &end, 10);
        if (end == text)
            return TF_REFUSE(input, "the shape in its .npy header is corrupt");
        TF_TRY(tf_npy_check_extent(input, extent, 0));
        if (header->rank < TF_NPY_MAX_RANK)
            header->shape[header->rank] = extent;
        text = end + strspn(end, "L, ");
    }
    return TUFA_OK;
}

tufa_status tf_npy_check_extent(const tf_input *input, long long extent, int least)
{
    if (extent < least || extent > TUFA_MAX_COORDINATE)
        return TF_REFUSE(input, "it has an extent of %lld; the limits are 1 and %d", extent,
                         TUFA_MAX_COORDINATE);
    return TUFA_OK;
}

tufa_status tf_npy_read_header(const tf_input *input, tf_npy_header *header)
{
    uint8_t start[12];
    TF_TRY(tf_input_read(input, 0, sizeof start, start));
    const int version = start[6], length_bytes = version == 1 ? 2 : 4;
    if (version < 1 || version > 3)
        return TF_REFUSE(input, "version %d of the .npy format is not known", version);
    int64_t length = 0;
    for (int byte = 0; byte < length_bytes; byte++)
        length |= (int64_t)start[8 + byte] << 8 * byte;
    if (length > TF_NPY_MAX_HEADER_BYTES)
        return TF_REFUSE(input, "its .npy header is longer than %d bytes", TF_NPY_MAX_HEADER_BYTES);

    *header = (tf_npy_header){.latin1 = version < 3, .values_offset = 8 + length_bytes + length};
    TF_TRY(tf_input_read(input, 8 + length_bytes, length, header->dictionary));
    const char *order = find_value(header->dictionary, "fortran_order");
    header->fortran_order = strncmp(order, "True", 4) == 0;
    if (!header->fortran_order && strncmp(order, "False", 5) != 0)
        return TF_REFUSE(input, "its .npy header is corrupt");
    header->descr = find_value(header->dictionary, "descr");
    return parse_shape(input, find_value(header->dictionary, "shape"), header);
}

void tf_npy_write_header(const char *descr, const char *shape, FILE *stream)
{
#define DICTIONARY "{'descr': %s, 'fortran_order': False, 'shape': (%s), }"
    const int written = snprintf(nullptr, 0, DICTIONARY, descr, shape);
    int version = written < UINT16_MAX - ALIGNMENT ? 1 : 2;
    for (const char *at = descr; *at; at++)
        version = *at & 0x80 ? 3 : version; /* which takes UTF-8 */
    const int length_bytes = version == 1 ? 2 : 4, before = 8 + length_bytes;
    const int length = (int)tf_divide_up(before + written + 1, ALIGNMENT) * ALIGNMENT - before;
    fprintf(stream, TF_NPY_MAGIC "%c%c", version, 0);
    for (int byte = 0; byte < length_bytes; byte++)
        fputc(length >> 8 * byte & 0xff, stream);
    fprintf(stream, DICTIONARY "%*s\n", descr, shape, length - written - 1, "");
}
