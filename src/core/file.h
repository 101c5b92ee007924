/* Files that appear whole or not at all. */
#ifndef TF_FILE_H
#define TF_FILE_H

#include <stdio.h>

#include <tufa/context.h>

/* Writes the contents. A failed fwrite needs no check here: the stream's error flag is read afterwards. */
typedef tufa_status (*tf_writer_fn)(tufa_context *context, FILE *stream, void *user);

/* Writes a file beside `path` and renames it, so that a failure leaves an earlier file intact. */
tufa_status tf_file_replace(tufa_context *context, const char *path, tf_writer_fn write, void *user);

#endif
