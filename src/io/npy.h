/* What reading and writing NumPy's .npy format share. */
#ifndef TF_NPY_H
#define TF_NPY_H

#include <tufa/base.h>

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

#endif
