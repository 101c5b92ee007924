/* The host pool's source of slabs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/context.h"

enum {
    HUGE_PAGE = 2 << 20,
};

static void *allocate(tufa_context *context, size_t bytes)
{
    (void)context;
    void *memory = nullptr;
    if (posix_memalign(&memory, bytes > HUGE_PAGE ? HUGE_PAGE : 256, bytes) != 0)
        return nullptr;
    /* Sweeps visit many blocks at once, more than the TLB covers with small pages. */
    if (bytes > HUGE_PAGE)
        (void)madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

static void release(tufa_context *context, void *memory)
{
    (void)context;
    free(memory);
}

/* The number after `label` on the first line of a file that starts with both, or SIZE_MAX. */
static size_t read_size(const char *path, const char *label, size_t unit)
{
    size_t size = SIZE_MAX;
    FILE *file = fopen(path, "re");
    if (!file)
        return size;
    char line[256];
    while (size == SIZE_MAX && fgets(line, sizeof line, file)) {
        char *end = nullptr;
        const char *digits = line + strlen(label);
        const size_t number = strncmp(line, label, strlen(label)) == 0 ? strtoull(digits, &end, 10) : 0;
        if (end && end != digits)
            size = number * unit;
    }
    (void)fclose(file);
    return size;
}

/* Linux grants more than it has and kills the process later, so ask what the machine and container hold. */
static size_t available(tufa_context *context)
{
    const size_t in_machine = read_size("/proc/meminfo", "MemAvailable:", 1024);
    const size_t container = read_size("/sys/fs/cgroup/memory.max", "", 1);
    const size_t held = context->pools[TUFA_HOST_MEMORY].report.reserved;
    return TF_MIN(in_machine, container - TF_MIN(container, held));
}

const tf_allocator tf_host_allocator = {"host", allocate, release, available};
