/* Compiled sweeps on disk. An entry is the digest of its key and its code, followed by the code. */
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "compiler.h"
#include "core/file.h"

typedef struct {
    tf_digest digest;
    const tf_binary *binary;
} entry;

void tf_digest_add(tf_digest *digest, const void *bytes, size_t size)
{
    static const uint64_t multipliers[2] = {0x9e3779b97f4a7c15, 0xd6e8feb86659fd93};
    for (size_t i = 0; i < size; i++) {
        for (int half = 0; half < 2; half++) {
            const uint64_t mixed =
                (digest->halves[half] + ((const uint8_t *)bytes)[i] + 1) * multipliers[half];
            digest->halves[half] = mixed ^ mixed >> 32;
        }
    }
}

static bool find_path(const tufa_context *context, tf_digest key, char path[PATH_MAX])
{
    return context->cache_folder &&
           snprintf(path, PATH_MAX, "%s/%016llx%016llx.sweep", context->cache_folder,
                    (unsigned long long)key.halves[0], (unsigned long long)key.halves[1]) < PATH_MAX;
}

static tf_digest digest_of(tf_digest key, const tf_binary *binary)
{
    tf_digest_add(&key, binary->bytes, binary->size);
    return key;
}

static bool read_entry(FILE *file, tf_digest key, tf_binary *binary)
{
    struct stat status;
    tf_digest stored;
    if (fstat(fileno(file), &status) || status.st_size <= (off_t)sizeof stored ||
        fread(&stored, sizeof stored, 1, file) != 1)
        return false;
    binary->size = (size_t)status.st_size - sizeof stored;
    binary->bytes = malloc(binary->size);
    if (!binary->bytes || fread(binary->bytes, binary->size, 1, file) != 1)
        return false;
    const tf_digest found = digest_of(key, binary);
    return memcmp(&found, &stored, sizeof stored) == 0;
}

bool tf_cache_read(const tufa_context *context, tf_digest key, tf_binary *binary)
{
    char path[PATH_MAX];
    FILE *file = find_path(context, key, path) ? fopen(path, "rbe") : nullptr;
    if (!file)
        return false;
    tf_binary found = {nullptr, 0};
    const bool whole = read_entry(file, key, &found);
    (void)fclose(file);
    if (whole)
        *binary = found;
    else
        free(found.bytes);
    return whole;
}

static tufa_status write_entry(tufa_context *context, FILE *stream, void *user)
{
    (void)context;
    const entry *written = user;
    (void)fwrite(&written->digest, sizeof written->digest, 1, stream);
    (void)fwrite(written->binary->bytes, written->binary->size, 1, stream);
    return TUFA_OK;
}

void tf_cache_write(const tufa_context *context, tf_digest key, const tf_binary *binary)
{
    char path[PATH_MAX];
    if (!find_path(context, key, path))
        return;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
    tufa_context unheard = {.references = 0};
    (void)tf_file_replace(&unheard, path, write_entry, &(entry){digest_of(key, binary), binary});
}
