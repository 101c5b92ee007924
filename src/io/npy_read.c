/* Reading .npy files: a magic word, a version, a length, a Python dictionary, and then the values. */
#include <stdlib.h>
#include <string.h>

#include <tufa/grid.h>

#include "io/input.h"
#include "io/npy.h"

enum {
    MAX_RANK = 4,
    MAX_HEADER_BYTES = 8192,
};

typedef struct {
    tufa_type type;
    bool boolean, big_endian, fortran_order;
    int rank;
    int32_t extents[MAX_RANK]; /* along x, y, z and f: the reverse of NumPy's shape */
    int64_t values_offset;
} npy_header;

/* The text of a key's value, or "" if the dictionary lacks it. */
static const char *find_value(const char *dictionary, const char *key)
{
    const char *found = strstr(dictionary, key);
    const char *colon = found ? strchr(found, ':') : NULL;
    return colon ? colon + 1 + strspn(colon + 1, " ") : "";
}

static tufa_status parse_type(const tf_input *input, const char *text, npy_header *header)
{
    if (strlen(text) >= sizeof "'<f4'" - 1 && strchr("'\"", text[0]) && strchr("<>|=", text[1]) &&
        text[4] == text[0]) {
        const char code[] = {text[2], text[3], '\0'};
        header->big_endian = text[1] == '>' || (text[1] == '=' && TF_HOST_IS_BIG_ENDIAN);
        header->boolean = strcmp(code, "b1") == 0;
        const char *held_as = header->boolean ? "u1" : code;
        for (header->type = 0; header->type < TUFA_TYPE_COUNT; header->type++)
            if (strcmp(held_as, tf_npy_type_code(header->type)) == 0)
                return TUFA_OK;
    }
    return TF_REFUSE(input, "its dtype is not bool, an integer or a float of up to 64 bits");
}

static tufa_status parse_shape(const tf_input *input, const char *text, npy_header *header)
{
    if (*text++ != '(')
        return TF_REFUSE(input, "its .npy header has no shape");
    while (*text != ')') {
        char *end;
        const long long extent = strtoll(text, &end, 10);
        if (end == text)
            return TF_REFUSE(input, "the shape in its .npy header is corrupt");
        if (extent < 1 || extent > TUFA_MAX_COORDINATE)
            return TF_REFUSE(input, "it has an extent of %lld; the limits are 1 and %d", extent,
                             TUFA_MAX_COORDINATE);
        if (header->rank++ == MAX_RANK)
            break;
        memmove(header->extents + 1, header->extents, (MAX_RANK - 1) * sizeof *header->extents);
        header->extents[0] = (int32_t)extent;
        text = end + strspn(end, "L, ");
    }
    if (header->rank < 1 || header->rank > MAX_RANK)
        return TF_REFUSE(input, "the array is not indexed [x], [y, x], [z, y, x] or [f, z, y, x]");
    return TUFA_OK;
}

static tufa_status read_header(const tf_input *input, npy_header *header)
{
    uint8_t start[12];
    TF_TRY(tf_input_read(input, 0, sizeof start, start));
    const int version = start[6], length_bytes = version == 1 ? 2 : 4;
    if (version < 1 || version > 3)
        return TF_REFUSE(input, "version %d of the .npy format is not known", version);
    int64_t length = 0;
    for (int byte = 0; byte < length_bytes; byte++)
        length |= (int64_t)start[8 + byte] << 8 * byte;
    if (length > MAX_HEADER_BYTES)
        return TF_REFUSE(input, "its .npy header is longer than %d bytes", MAX_HEADER_BYTES);

    char dictionary[MAX_HEADER_BYTES + 1] = {0};
    TF_TRY(tf_input_read(input, 8 + length_bytes, length, dictionary));
    *header = (npy_header){.extents = {1, 1, 1, 1}, .values_offset = 8 + length_bytes + length};
    const char *order = find_value(dictionary, "fortran_order");
    header->fortran_order = strncmp(order, "True", 4) == 0;
    if (!header->fortran_order && strncmp(order, "False", 5) != 0)
        return TF_REFUSE(input, "its .npy header is corrupt");
    TF_TRY(parse_type(input, find_value(dictionary, "descr"), header));
    return parse_shape(input, find_value(dictionary, "shape"), header);
}

/* An array with components has all four indices, so there its extents tell the dimensions. */
static int dimensions(const npy_header *header)
{
    if (header->rank < MAX_RANK)
        return header->rank;
    return header->extents[2] > 1 ? 3 : header->extents[1] > 1 ? 2 : 1;
}

static int64_t value_count(const tufa_volume *volume)
{
    return tufa_box_volume(&volume->array.box) * volume->array.components;
}

/* Replaces a volume whose memory is in Fortran order, where x is slowest. */
static tufa_status transpose(const npy_header *header, tufa_volume **volume)
{
    tufa_volume *stored = *volume;
    tufa_dense view = stored->array;
    int64_t stride = tufa_type_size(view.type);
    for (int index = MAX_RANK - 1; index >= 0; index--) {
        view.strides[index] = stride;
        stride *= header->extents[index];
    }
    const tufa_status status = tufa_volume_from_dense(stored->context, stored->dims, &view, volume);
    tufa_volume_destroy(stored);
    return status;
}

/* Replaces a volume that holds 16-bit floats. */
static tufa_status widen_halves(tufa_volume **volume)
{
    tufa_volume *halves = *volume;
    const tufa_status status = tufa_volume_create(halves->context, halves->dims, halves->array.box.hi,
                                                  TUFA_F32, halves->array.components, volume);
    for (int64_t i = 0, count = status == TUFA_OK ? value_count(halves) : 0; i < count; i++)
        ((float *)(*volume)->array.data)[i] = tufa_half_to_float(((const uint16_t *)halves->array.data)[i]);
    tufa_volume_destroy(halves);
    return status;
}

tufa_status tf_read_npy(const tf_input *input, tufa_volume **volume)
{
    npy_header header;
    TF_TRY(read_header(input, &header));
    const int32_t *extents = header.extents;
    const int size = tufa_type_size(header.type);
    const double values = (double)extents[0] * extents[1] * extents[2] * extents[3];
    TF_TRY(tf_input_require(input, (double)header.values_offset + values * size));

    TF_TRY(tufa_volume_create(input->context, dimensions(&header), extents, header.type, extents[3], volume));
    TF_TRY(tf_input_read_values(input, header.values_offset, value_count(*volume), size, header.big_endian,
                                (*volume)->array.data));
    if (header.fortran_order)
        TF_TRY(transpose(&header, volume));
    if (header.type == TUFA_F16)
        TF_TRY(widen_halves(volume));
    (*volume)->boolean = header.boolean;
    return TUFA_OK;
}
