/* Particle files: CSV, extended XYZ and NumPy's .npy. A table holds all of a file's columns in a context's
 * host pool, with a row for each particle. It fills a set of that context or of any other, and takes results
 * back. */
#ifndef TUFA_TABLE_H
#define TUFA_TABLE_H

#include <tufa/cells.h>
#include <tufa/particles.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_COLUMNS = 256,
};

typedef struct tufa_table tufa_table;

/* Zero in any member selects its default. */
typedef struct {
    /* Names such as "x,y,z,m", for a file that has none: a plain array, or text without a header. By default
     * an array's columns are x y (z), then m if there are 4, vx vy vz if 6, both if 7, and mx my mz too
     * if 10. */
    const char *columns;
    bool dipoles; /* the last three of 6 or 7 unnamed columns are mx my mz instead */
    bool add_z;   /* for a 3D set: a file without z gets it as zeros, and so do its other 2D vectors */
} tufa_table_options;

/* What a file says besides its columns. Of the formats, only XYZ holds the first two. */
typedef struct {
    tufa_domain domain;    /* all zeros without a box */
    double energy;         /* NaN if it is not known */
    int64_t skipped_lines; /* of titles and comments in CSV */
    bool decimal_commas;
    bool flat; /* `add_z` took effect */
} tufa_table_facts;

/* Exactly one of `numbers` and `texts` is set. A column that means nothing to a set is kept as it was
 * written. */
typedef struct {
    const char *name;
    tufa_attribute attribute; /* that it holds a component of, or -1 */
    const double *numbers;
    const char *const *texts;
} tufa_table_column;

/* Reads a file, whose contents tell its format. `options` may be NULL. An error names the cause and the line.
 */
tufa_status tufa_table_read(tufa_context *context, const char *path, const tufa_table_options *options,
                            tufa_table **table);

/* Creates a table without columns, for tufa_particles_export to fill. */
tufa_status tufa_table_create(tufa_context *context, int64_t rows, tufa_table **table);

void tufa_table_destroy(tufa_table *table);

int64_t tufa_table_rows(const tufa_table *table);

/* Columns are numbered from 0. Past the last, the name is NULL. */
tufa_table_column tufa_table_describe(const tufa_table *table, int column);

/* Whether there are columns for one of the attributes that every set has. */
bool tufa_table_holds(const tufa_table *table, tufa_attribute attribute);

/* The table's own facts, which may be changed. */
tufa_table_facts *tufa_table_access_facts(tufa_table *table);

/* Gives a set with a particle for each row its positions, and whichever of velocity, mass, dipole and angular
 * velocity the table holds. A value that is not finite, or a negative mass, is an error that names the
 * particle. */
tufa_status tufa_particles_import(tufa_particles *particles, const tufa_table *table);

/* Puts any attribute in the table as doubles, in the user's order. It replaces the columns that held it, or
 * adds them at the end. TUFA_FORCE gives the whole force, which includes mass x acceleration. */
tufa_status tufa_particles_export(const tufa_particles *particles, tufa_attribute attribute,
                                  tufa_table *table);

/* Writes the format that the name ends in: .xyz or .extxyz, .npy (a structured array), .tsv, and otherwise
 * CSV. Numbers read back exactly. The file appears whole or not at all. */
tufa_status tufa_table_save(const tufa_table *table, const char *path);

/* Whether that format can hold the table's text, to learn that before a long run. */
tufa_status tufa_table_check_save(const tufa_table *table, const char *path);

TUFA_END_DECLS

#endif
