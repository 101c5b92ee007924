/* Opening a volume's file, telling its format, and reading plain runs of values. */
#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/npy.h"

void tf_input_set_error(const tf_input *input, const char *format, ...)
{
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    tf_set_error(input->context, "%s%s%s", input->path ? input->path : "", input->path ? ": " : "", reason);
}

tufa_status tf_input_open(tufa_context *context, const char *path, tf_input *input)
{
    /* Without O_NONBLOCK, a named pipe would hang here instead of being refused. */
    *input = (tf_input){context, path, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), 0};
    if (input->descriptor < 0)
        return TF_REFUSE(input, "%s", strerror(errno));
    struct stat facts;
    if (fstat(input->descriptor, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        close(input->descriptor);
        return TF_REFUSE(input, "not a regular file");
    }
    input->bytes = facts.st_size;
    return TUFA_OK;
}

tufa_status tf_input_require(const tf_input *input, double bytes)
{
    if (bytes > (double)input->bytes)
        return TF_REFUSE(input, "truncated: its contents need %.0f bytes, but it has %" PRId64, bytes,
                         input->bytes);
    return TUFA_OK;
}

tufa_status tf_input_read(const tf_input *input, int64_t offset, int64_t bytes, void *to)
{
    TF_TRY(tf_input_require(input, (double)offset + (double)bytes));
    for (int64_t done = 0; done < bytes;) {
        const ssize_t got = pread(input->descriptor, (char *)to + done, bytes - done, offset + done);
        if (got > 0)
            done += got;
        else if (got == 0 || errno != EINTR)
            return TF_REFUSE(input, "%s", got == 0 ? "it shrank while it was read" : strerror(errno));
    }
    return TUFA_OK;
}

static void swap_bytes(void *values, int64_t count, int size)
{
    for (int64_t i = 0; size == 2 && i < count; i++)
        ((uint16_t *)values)[i] = __builtin_bswap16(((uint16_t *)values)[i]);
    for (int64_t i = 0; size == 4 && i < count; i++)
        ((uint32_t *)values)[i] = __builtin_bswap32(((uint32_t *)values)[i]);
    for (int64_t i = 0; size == 8 && i < count; i++)
        ((uint64_t *)values)[i] = __builtin_bswap64(((uint64_t *)values)[i]);
}

tufa_status tf_input_read_values(const tf_input *input, int64_t offset, int64_t count, int size,
                                 bool big_endian, void *to)
{
    TF_TRY(tf_input_read(input, offset, count * size, to));
    if (big_endian != TF_HOST_IS_BIG_ENDIAN)
        swap_bytes(to, count, size);
    return TUFA_OK;
}

static tufa_status read_by_magic(const tf_input *input, tufa_volume **volume)
{
    char magic[sizeof TF_NPY_MAGIC] = {};
    TF_TRY(tf_input_read(input, 0, TF_MIN(input->bytes, (int64_t)sizeof magic - 1), magic));
    if (strcmp(magic, TF_NPY_MAGIC) == 0)
        return tf_read_npy(input, volume);
    if (memcmp(magic, "II", 2) == 0 || memcmp(magic, "MM", 2) == 0)
        return tf_read_tiff(input, volume);
    if (memcmp(magic, "PK", 2) == 0)
        return TF_REFUSE(input, "a zip archive; unpack the volume from it first");
    if (input->bytes == 0)
        return TF_REFUSE(input, "the file is empty");
    return TF_REFUSE(input, "neither a TIFF nor a .npy file; a headerless one needs its shape and type");
}

tufa_status tufa_volume_read(tufa_context *context, const char *path, tufa_volume **volume)
{
    *volume = nullptr;
    tf_input input;
    TF_TRY(tf_input_open(context, path, &input));
    const tufa_status status = read_by_magic(&input, volume);
    close(input.descriptor);
    return tf_volume_keep_if_ok(status, volume);
}

static tufa_status read_raw(const tf_input *input, int dims, const int32_t size[3], tufa_type type,
                            tufa_volume **volume)
{
    double expected = tufa_type_size(type);
    for (int axis = 0; axis < dims && axis < 3; axis++)
        expected *= size[axis];
    if (expected != (double)input->bytes)
        return TF_REFUSE(input, "that shape and type take %.0f bytes, but the file has %" PRId64, expected,
                         input->bytes);
    TF_TRY(tufa_volume_create(input->context, dims, size, type, 1, volume));
    const tufa_dense *array = &(*volume)->array;
    return tf_input_read_values(input, 0, tufa_box_volume(&array->box), tufa_type_size(type), false,
                                array->data);
}

tufa_status tufa_volume_read_raw(tufa_context *context, const char *path, int dims, const int32_t size[3],
                                 tufa_type type, tufa_volume **volume)
{
    *volume = nullptr;
    tf_input input;
    TF_TRY(tf_input_open(context, path, &input));
    const tufa_status status = read_raw(&input, dims, size, type, volume);
    close(input.descriptor);
    return tf_volume_keep_if_ok(status, volume);
}
