/* Between tables and particle sets. */
#include <math.h>
#include <string.h>

#include "io/table/table.h"
#include "particles/particles.h"

static const tufa_particle_format planar = {.type = TUFA_F64, .planar = true};

/* Scratch for the components of one attribute. */
static tufa_status open_exchange(const tufa_particles *particles, const tufa_table *table, int components,
                                 double **values)
{
    if (particles->count != table->rows)
        return TF_FAIL(particles->context, TUFA_INVALID,
                       "the table has %lld rows, but the set %lld particles", (long long)table->rows,
                       (long long)particles->count);
    return tf_allocate_in(particles->context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, table->rows,
                          components * sizeof **values, values);
}

static double *numbers_of(const tufa_table *table, tufa_attribute attribute, int component)
{
    const int index = tf_table_find(table, attribute, component);
    return index < 0 ? nullptr : table->columns[index].numbers;
}

/* Half a vector is more likely a misspelling than a wish for zeros. */
static tufa_status check_whole(const tufa_particles *particles, const tufa_table *table, tufa_attribute held,
                               bool *present)
{
    const int components = particles->attributes[held == TF_MOMENTUM ? TUFA_VELOCITY : held].components;
    *present = held == TUFA_POSITION;
    for (int c = 0; c < 3; c++)
        *present |= numbers_of(table, held, c) != nullptr;
    for (int c = 0; c < 3 && *present; c++)
        if ((numbers_of(table, held, c) != nullptr) != (c < components))
            return TF_FAIL(particles->context, TUFA_INVALID,
                           c < components ? "there is no column %s"
                                          : "the set has no dimension for column %s",
                           tf_column_name(held, c));
    return TUFA_OK;
}

static tufa_status import_attribute(tufa_particles *particles, const tufa_table *table, tufa_attribute held,
                                    double *values)
{
    const tufa_attribute attribute = held == TF_MOMENTUM ? TUFA_VELOCITY : held;
    const double *masses = held == TF_MOMENTUM ? numbers_of(table, TUFA_MASS, 0) : nullptr;
    for (int c = 0; c < particles->attributes[attribute].components; c++) {
        const double *from = numbers_of(table, held, c);
        for (int64_t row = 0; row < table->rows; row++)
            values[c * table->rows + row] = masses && from[row] != 0 ? from[row] / masses[row] : from[row];
    }
    TF_TRY(tufa_particles_write(particles, attribute, values, &planar));
    return tf_particles_check_values(particles, attribute, attribute == TUFA_MASS ? 0 : -INFINITY);
}

tufa_status tufa_particles_import(tufa_particles *particles, const tufa_table *table)
{
    bool present[TF_MOMENTUM + 1] = {};
    for (tufa_attribute held = 0; held <= TF_MOMENTUM; held++)
        if (tf_is_state(held))
            TF_TRY(check_whole(particles, table, held, &present[held]));
    present[TF_MOMENTUM] &= !present[TUFA_VELOCITY];
    double *values;
    TF_TRY(open_exchange(particles, table, 3, &values));
    tufa_status status = TUFA_OK;
    for (tufa_attribute held = 0; held <= TF_MOMENTUM && status == TUFA_OK; held++)
        if (present[held] && table->rows)
            status = import_attribute(particles, table, held, values);
    tufa_memory_free(particles->context, values);
    return status;
}

/* The column of an attribute of the user's own goes by its name. */
static tf_table_column *find_column(tufa_table *table, const tf_attribute *attribute, tufa_attribute held,
                                    int component, char name[TF_NAME_BYTES])
{
    if (held != TF_NO_ATTRIBUTE) {
        const int index = tf_table_find(table, held, component);
        snprintf(name, TF_NAME_BYTES, "%s", tf_column_name(held, component));
        return index < 0 ? nullptr : &table->columns[index];
    }
    snprintf(name, TF_NAME_BYTES, attribute->components > 1 ? "%s_%d" : "%s", attribute->name, component);
    for (int i = 0; i < table->column_count; i++)
        if (strcmp(table->columns[i].name, name) == 0)
            return &table->columns[i];
    return nullptr;
}

static tufa_status put_component(tufa_table *table, const tf_attribute *attribute, tufa_attribute held,
                                 int component, const double *values)
{
    char name[TF_NAME_BYTES];
    tf_table_column *column = find_column(table, attribute, held, component, name);
    double *numbers = column ? column->numbers : nullptr;
    if (!numbers)
        TF_TRY(tf_table_allocate(table, table->rows, sizeof *numbers, &numbers));
    if (!column) {
        const tufa_status status =
            tf_table_add(table, (tf_span){name, name + strlen(name)}, TF_NO_ATTRIBUTE, 1, TF_KIND_REAL);
        if (status != TUFA_OK) {
            tufa_memory_free(table->context, numbers);
            return status;
        }
        column = &table->columns[table->column_count - 1];
    }
    tufa_memory_free(table->context, column->texts);
    column->texts = nullptr;
    column->kind = TF_KIND_REAL;
    column->numbers = memcpy(numbers, values, (size_t)table->rows * sizeof *numbers);
    return TUFA_OK;
}

static tufa_status put(const tufa_particles *particles, tufa_table *table, tufa_attribute attribute,
                       tufa_attribute held, const double *values)
{
    for (int c = 0; c < particles->attributes[attribute].components; c++) {
        const tufa_status status =
            put_component(table, &particles->attributes[attribute], held, c, values + c * table->rows);
        if (status != TUFA_OK)
            return TF_FAIL(particles->context, status, "%s", tufa_context_error(table->context));
    }
    return TUFA_OK;
}

/* Sets `product` to mass x a vector. The masses pass through the array after it. */
static tufa_status read_times_mass(const tufa_particles *particles, tufa_attribute vector, double *product)
{
    const int64_t count = particles->count;
    double *masses = product + particles->dims * count;
    TF_TRY(tufa_particles_read(particles, vector, product, &planar));
    TF_TRY(tufa_particles_read(particles, TUFA_MASS, masses, &planar));
    for (int axis = 0; axis < particles->dims; axis++)
        for (int64_t i = 0; i < count; i++)
            product[axis * count + i] *= masses[i];
    return TUFA_OK;
}

static tufa_status export_attribute(const tufa_particles *particles, tufa_attribute attribute,
                                    tufa_table *table, double *values)
{
    const int64_t count = particles->dims * particles->count;
    if (attribute == TUFA_VELOCITY && numbers_of(table, TF_MOMENTUM, 0)) {
        TF_TRY(read_times_mass(particles, TUFA_VELOCITY, values));
        TF_TRY(put(particles, table, attribute, TF_MOMENTUM, values));
        if (!numbers_of(table, TUFA_VELOCITY, 0))
            return TUFA_OK;
    }
    TF_TRY(tufa_particles_read(particles, attribute, values, &planar));
    if (attribute == TUFA_FORCE && tufa_particles_describe(particles, TUFA_ACCELERATION).stored) {
        TF_TRY(read_times_mass(particles, TUFA_ACCELERATION, values + count));
        for (int64_t i = 0; i < count; i++)
            values[i] += values[count + i];
    }
    return put(particles, table, attribute,
               attribute < TUFA_FIRST_OWN_ATTRIBUTE ? attribute : TF_NO_ATTRIBUTE, values);
}

tufa_status tufa_particles_export(const tufa_particles *particles, tufa_attribute attribute,
                                  tufa_table *table)
{
    TF_TRY(tf_particles_check(particles, attribute));
    const int components = particles->attributes[attribute].components;
    double *values;
    TF_TRY(open_exchange(particles, table, (attribute == TUFA_FORCE ? 2 : 1) * components + 1, &values));
    const tufa_status status = export_attribute(particles, attribute, table, values);
    tufa_memory_free(particles->context, values);
    return status;
}
