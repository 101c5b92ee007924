/* An open input file, and the readers of each format. */
#ifndef TF_INPUT_H
#define TF_INPUT_H

#include "io/volume.h"

typedef struct {
    tufa_context *context;
    const char *path; /* for messages, or NULL */
    int descriptor;
    int64_t bytes;
} tf_input;

/* Records a message that starts with the file's name, and has the value TUFA_INVALID. */
#define TF_REFUSE(input, ...) (tf_input_set_error(input, __VA_ARGS__), TUFA_INVALID)

void tf_input_set_error(const tf_input *input, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Opens a regular file, whose descriptor the caller closes. */
tufa_status tf_input_open(tufa_context *context, const char *path, tf_input *input);

/* Reads exactly these bytes. */
tufa_status tf_input_read(const tf_input *input, int64_t offset, int64_t bytes, void *to);

/* Refuses a file that ends before this many bytes. They are a double, which no header's claims overflow. */
tufa_status tf_input_require(const tf_input *input, double bytes);

/* Reads values of `size` bytes into the host's byte order. */
tufa_status tf_input_read_values(const tf_input *input, int64_t offset, int64_t count, int size,
                                 bool big_endian, void *to);

/* After a failure, these may leave a volume for the caller to destroy. */
tufa_status tf_read_npy(const tf_input *input, tufa_volume **volume);
tufa_status tf_read_tiff(const tf_input *input, tufa_volume **volume);

#endif
