#include "core/file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/context.h"

static tufa_status cannot_write(tufa_context *context, const char *path)
{
    return TF_FAIL(context, TUFA_WRITE_FAILED, "cannot write %s: %s", path, strerror(errno));
}

static tufa_status write_and_close(tufa_context *context, const char *path, FILE *stream, tf_writer_fn write,
                                   void *user)
{
    if (!stream)
        return cannot_write(context, path);
    tufa_status status = write(context, stream, user);
    /* Pipes and devices cannot be synchronised, which they report as EINVAL. */
    if (status == TUFA_OK && (fflush(stream) || ferror(stream) || (fsync(fileno(stream)) && errno != EINVAL)))
        status = cannot_write(context, path);
    if (fclose(stream) && status == TUFA_OK)
        status = cannot_write(context, path);
    return status;
}

tufa_status tf_file_replace(tufa_context *context, const char *path, tf_writer_fn write, void *user)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return write_and_close(context, path, fopen(path, "wbe"), write, user);

    /* A symbolic link stays one: the file that it names is replaced. */
    char resolved[PATH_MAX], draft[PATH_MAX + 32];
    const char *target = exists && realpath(path, resolved) ? resolved : path;
    unsigned tag = 0;
    if (getentropy(&tag, sizeof tag) || (exists && access(target, W_OK)))
        return cannot_write(context, path);
    (void)snprintf(draft, sizeof draft, "%s.%08x.tmp", target, tag);

    FILE *stream = fopen(draft, "wbxe");
    if (stream && exists)
        (void)fchmod(fileno(stream), old.st_mode);
    tufa_status status = write_and_close(context, path, stream, write, user);
    if (status == TUFA_OK && rename(draft, target))
        status = cannot_write(context, path);
    if (status != TUFA_OK && stream)
        (void)unlink(draft);
    return status;
}
