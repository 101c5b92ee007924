/* The files that the run-time compiler may include: the library's, and those embedded with a stencil. */
#ifndef TF_CUDA_SOURCES_H
#define TF_CUDA_SOURCES_H

#include <stdio.h>
#include <string.h>

#include "grid/engine.h"

/* One pair of a list of embedded strings. A name that starts with '#' is a macro's, and its text the value.
 */
typedef struct {
    const char *name, *text;
} tf_source;

/* A callback of any kind. Its own file comes first among the sources. */
typedef struct {
    const char *name, *sources;
} tf_callback;

extern const char tf_library_sources[];

/* The pair at an address. After the last one the name is empty. */
TUFA_INLINE tf_source tf_source_at(const char *address)
{
    return (tf_source){address, *address ? address + strlen(address) + 1 : address};
}

TUFA_INLINE tf_source tf_source_next(tf_source source)
{
    return tf_source_at(source.text + strlen(source.text) + 1);
}

#define TF_FOR_SOURCES(source, list) \
    for (tf_source source = tf_source_at(list); *(source).name; (source) = tf_source_next(source))

/* Refuses a stencil whose text could mean something else to the GPU than to the CPU. */
tufa_status tf_check_sources(tufa_context *context, const char *sources);

/* Writes an #undef for each of a stencil's macros, so that none changes the sweep that follows its text. */
void tf_undefine_macros(FILE *text, const char *sources);

#endif
