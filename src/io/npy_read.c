/* Reading a volume from a .npy file. */
#include <string.h>

#include "io/npy.h"

enum {
    MAX_RANK = TF_NPY_MAX_RANK,
};

typedef struct {
    tufa_type type;
    bool boolean, big_endian, fortran_order;
    int rank;
    int32_t extents[MAX_RANK]; /* along x, y, z and f: the reverse of NumPy's shape */
    int64_t values_offset;
} npy_header;

static tufa_status read_header(const tf_input *input, npy_header *header)
{
    tf_npy_header stored;
    tf_npy_dtype dtype;
    TF_TRY(tf_npy_read_header(input, &stored));
    if (!tf_npy_parse_dtype(stored.descr, &dtype) || !strchr("biuf", dtype.letter))
        return TF_REFUSE(input, "its dtype is not bool, an integer or a float of up to 64 bits");
    if (stored.rank < 1 || stored.rank > MAX_RANK)
        return TF_REFUSE(input, "the array is not indexed [x], [y, x], [z, y, x] or [f, z, y, x]");
    *header = (npy_header){dtype.type,  dtype.letter == 'b', dtype.big_endian,    stored.fortran_order,
                           stored.rank, {1, 1, 1, 1},        stored.values_offset};
    for (int index = 0; index < stored.rank; index++) {
        TF_TRY(tf_npy_check_extent(input, stored.shape[index], 1));
        header->extents[stored.rank - 1 - index] = (int32_t)stored.shape[index];
    }
    return TUFA_OK;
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
