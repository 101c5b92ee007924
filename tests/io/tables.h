/* For the tests of particle files. These end the test on a failure. */
#ifndef TESTS_IO_TABLES_H
#define TESTS_IO_TABLES_H

#include "files.h"

tufa_table *read_table(tufa_context *context, const char *path);

/* Saves a table under a name, and compares that file with a text. */
void assert_saved_as(tufa_context *context, const tufa_table *table, const char *name, const char *expected);

/* Each case is a file's text, and words of the message that refuses it. */
void assert_tables_refused(const char *const cases[][2], int count);

#endif
