/* What reading and writing NumPy's .npy format share. */
#ifndef TF_NPY_H
#define TF_NPY_H

#include <stdio.h>

#include "io/input.h"

#define TF_NPY_MAGIC "\x93NUMPY"

/* NumPy's name for a type, without the byte order. */
static inline const char *tf_npy_type_code(tufa_type type)
{
    static const char *const codes[TUFA_TYPE_COUNT] = {
        [TUFA_F32] = "f4", [TUFA_F64] = "f8", [TUFA_I8] = "i1",  [TUFA_I16] = "i2",
        [TUFA_I32] = "i4", [TUFA_I64] = "i8", [TUFA_U8] = "u1",  [TUFA_U16] = "u2",
        [TUFA_U32] = "u4", [TUFA_U64] = "u8", [TUFA_F16] = "f2",
    };
    return codes[type];
}

enum {
    TF_NPY_MAX_RANK = 4,
    TF_NPY_MAX_HEADER_BYTES = 8192,
};

typedef struct {
    char dictionary[TF_NPY_MAX_HEADER_BYTES + 1];
    const char *descr; /* where the dtype stands in it */
    bool fortran_order;
    bool latin1; /* rather than UTF-8 */
    int rank;
    int64_t shape[TF_NPY_MAX_RANK]; /* its first extents */
    int64_t values_offset;
} tf_npy_header;

typedef struct {
    char letter;    /* b, i, u or f; S or U for text; V for plain bytes */
    tufa_type type; /* of the first four */
    int64_t bytes;
    bool big_endian;
} tf_npy_dtype;

tufa_status tf_npy_read_header(const tf_input *input, tf_npy_header *header);
tufa_status tf_npy_check_extent(const tf_input *input, long long extent, int least);

/* Reads a quoted dtype such as '<f4', and returns its end, or NULL if it is none of the above. */
const char *tf_npy_parse_dtype(const char *text, tf_npy_dtype *dtype);

/* For an array in C order. `descr` is Python's text for the dtype, and `shape` such as "2,3,". */
void tf_npy_write_header(const char *descr, const char *shape, FILE *stream);

#endif
