/* Particle sets against a plain model, under random edits and short memory. */
#include <math.h>
#include <string.h>

#include "support.h"

enum {
    MOST = 4000,
    COLUMNS = 6,
    WIDEST = 5,
};

/* Values by place. They are small whole numbers, which every type holds. */
typedef struct {
    tufa_context *context;
    tufa_particles *particles;
    tufa_attribute attributes[COLUMNS];
    int64_t count, next_id, ids[MOST];
    double values[COLUMNS][MOST][WIDEST];
    uint64_t random;
} model;

static int64_t below(model *m, int64_t limit)
{
    return (int64_t)(random_bits(&m->random) % (uint64_t)limit);
}

static int width(const model *m, int column)
{
    return tufa_particles_describe(m->particles, m->attributes[column]).components;
}

static model *model_create(tufa_context *context, int dims, tufa_type type, uint64_t seed)
{
    model *m = test_allocate(1, sizeof *m);
    m->context = context;
    m->random = seed;
    ASSERT_OK(context, tufa_particles_create(context, dims, type, 0, &m->particles));
    m->attributes[0] = TUFA_POSITION;
    m->attributes[1] = TUFA_MASS;
    m->attributes[2] = TUFA_DIPOLE;
    ASSERT_OK(context, tufa_particles_define(m->particles, "mark", TUFA_U8, 1, &m->attributes[3]));
    ASSERT_OK(context, tufa_particles_define(m->particles, "half", TUFA_F16, 2, &m->attributes[4]));
    ASSERT_OK(context, tufa_particles_define(m->particles, "long", TUFA_I64, WIDEST, &m->attributes[5]));
    return m;
}

static void model_destroy(model *m)
{
    tufa_particles_destroy(m->particles);
    cr_assert_eq(
        tufa_memory_query(m->context, tufa_context_space(m->context)).by_owner[TUFA_OWNER_PARTICLES].in_use,
        0);
    free(m);
}

static void compare(const model *m)
{
    static double read[MOST * WIDEST];
    static int64_t ids[MOST];
    cr_assert_eq(tufa_particles_count(m->particles), m->count);
    ASSERT_OK(m->context, tufa_particles_read_ids(m->particles, ids));
    cr_assert(memcmp(ids, m->ids, (size_t)m->count * sizeof *ids) == 0);
    for (int column = 0; column < COLUMNS; column++) {
        const int components = width(m, column);
        int64_t wrong = 0;
        ASSERT_OK(m->context, tufa_particles_read(m->particles, m->attributes[column], read, nullptr));
        for (int64_t i = 0; i < m->count * components; i++)
            wrong += read[i] != m->values[column][i / components][i % components];
        cr_assert_eq(wrong, 0, "column %d", column);
    }
}

/* Each edit changes the model only if the set took it. */
static tufa_status add_some(model *m)
{
    const int64_t count = below(m, 1 + (MOST - m->count) / (1 + below(m, 20)));
    const tufa_status status = tufa_particles_add(m->particles, count);
    for (int64_t i = 0; i < count && status == TUFA_OK; i++, m->count++) {
        m->ids[m->count] = m->next_id++;
        for (int column = 0; column < COLUMNS; column++)
            for (int c = 0; c < WIDEST; c++)
                m->values[column][m->count][c] = m->attributes[column] == TUFA_MASS;
    }
    return status;
}

static tufa_status write_some(model *m)
{
    static int32_t array[MOST * WIDEST];
    const int column = (int)below(m, COLUMNS), components = width(m, column);
    tufa_particle_format format = {
        .type = TUFA_I32, .planar = below(m, 2), .first = below(m, m->count / 2 + 1)};
    format.count = below(m, 2) * below(m, m->count - format.first + 1);
    const int64_t rows = format.count ? format.count : m->count - format.first;
    for (int64_t i = 0; i < rows * components; i++)
        array[i] = (int32_t)below(m, column == 3 ? 2 : 200);
    const tufa_status status = tufa_particles_write(m->particles, m->attributes[column], array, &format);
    for (int64_t row = 0; row < rows && status == TUFA_OK; row++)
        for (int c = 0; c < components; c++)
            m->values[column][format.first + row][c] =
                array[format.planar ? c * rows + row : row * components + c];
    return status;
}

static tufa_status remove_some(model *m)
{
    static int64_t listed[MOST];
    bool gone[MOST] = {};
    const bool marked = below(m, 3) == 0;
    const int64_t count = marked ? 0 : below(m, m->count + 1);
    for (int64_t i = 0; i < count; i++) {
        const int64_t place = below(m, m->count); /* with repeats */
        listed[i] = m->ids[place];
        gone[place] = true;
    }
    const tufa_status status = marked ? tufa_particles_remove_marked(m->particles, m->attributes[3])
                                      : tufa_particles_remove(m->particles, listed, count);
    if (status != TUFA_OK)
        return status;
    int64_t kept = 0;
    for (int64_t place = 0; place < m->count; place++) {
        if (marked ? m->values[3][place][0] != 0 : gone[place])
            continue;
        for (int column = 0; column < COLUMNS; column++)
            memmove(m->values[column][kept], m->values[column][place], sizeof m->values[0][0]);
        m->ids[kept++] = m->ids[place];
    }
    m->count = kept;
    return TUFA_OK;
}

/* The last places are those that no sort may have moved yet. */
static tufa_status write_last(model *m)
{
    if (!m->count)
        return TUFA_OK;
    const int64_t place = m->count - 1 - below(m, m->count < 4 ? m->count : 4);
    const double mass = (double)below(m, 200);
    const tufa_particle_format one = {.type = TUFA_F64, .first = place, .count = 1};
    const tufa_status status = tufa_particles_write(m->particles, TUFA_MASS, &mass, &one);
    if (status == TUFA_OK)
        m->values[1][place][0] = mass;
    return status;
}

static tufa_status edit(model *m)
{
    switch (below(m, 8)) {
    case 0: return add_some(m);
    case 1: return remove_some(m);
    case 2: return tufa_particles_sort(m->particles);
    case 3: return write_last(m);
    default: return write_some(m);
    }
}

BACKEND_TEST(particles, random_edits_match_a_plain_model)
{
    tufa_context *context = test_context(backend);
    for (int seed = 0; seed < 6; seed++) {
        model *m = model_create(context, 1 + seed % 3, seed % 2 ? TUFA_F64 : TUFA_F32, (uint64_t)seed);
        for (int step = 0; step < 120; step++) {
            ASSERT_OK(context, edit(m));
            compare(m);
        }
        model_destroy(m);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(particles, an_edit_without_memory_changes_nothing)
{
    const size_t limit = 2 << 20;
    tufa_context *context = test_context_with(
        (tufa_context_options){backend, .memory_limit = {limit, limit}, .separate_allocations = true});
    const tufa_space space = tufa_context_space(context);
    model *m = model_create(context, 3, TUFA_F32, 11);
    int failures = 0;
    for (int step = 0; step < 300; step++) {
        const size_t left = (size_t)below(m, 2 << below(m, 20));
        const size_t available = tufa_memory_query(context, space).available;
        const int64_t layout = tufa_particles_layout(m->particles);
        void *ballast = nullptr;
        ASSERT_OK(context,
                  tufa_memory_allocate(context, space, available > left ? available - left : 1, &ballast));
        const tufa_status status = edit(m);
        tufa_memory_free(context, ballast);
        if (status != TUFA_OK) {
            ASSERT_FAILS(context, status, TUFA_OUT_OF_MEMORY, "bytes are needed");
            cr_assert_eq(tufa_particles_layout(m->particles), layout);
            failures++;
        }
        cr_assert_eq(tufa_memory_query(context, space).by_owner[TUFA_OWNER_SCRATCH].in_use, 0);
        compare(m);
    }
    cr_assert(failures > 20 && failures < 280, "%d", failures);
    tufa_particles *large = nullptr;
    ASSERT_FAILS(context, tufa_particles_create(context, 3, TUFA_F64, 70000, &large), TUFA_OUT_OF_MEMORY, "");
    model_destroy(m);
    tufa_context_destroy(context);
}

BACKEND_TEST(particles, bounds_and_slots)
{
    tufa_context *context = test_context(backend);
    const double positions[][2] = {{9, 7}, {-1, 8}, {3, 7.5}};
    double lo[3], hi[3], by_slot[3];
    int32_t places[3];
    void *x = nullptr;
    tufa_particles *particles = nullptr;
    ASSERT_OK(context, tufa_particles_create(context, 2, TUFA_F64, 0, &particles));
    ASSERT_OK(context, tufa_particles_bounds(particles, lo, hi));
    cr_assert(lo[0] == 0 && hi[1] == 0);
    ASSERT_OK(context, tufa_particles_add(particles, 3));
    ASSERT_OK(context, tufa_particles_write(
                           particles, TUFA_POSITION, copy_to_context(context, positions, sizeof positions),
                           &(tufa_particle_format){TUFA_F64, .space = tufa_context_space(context)}));
    ASSERT_OK(context, tufa_particles_bounds(particles, lo, hi));
    cr_assert(lo[0] == -1 && hi[0] == 9 && lo[1] == 7 && hi[1] == 8 && lo[2] == 0 && hi[2] == 0);

    ASSERT_OK(context, tufa_particles_sort(particles));
    ASSERT_OK(context, tufa_particles_access(particles, TUFA_POSITION, 0, &x));
    ASSERT_OK(context, tufa_memory_copy(context, by_slot, x, sizeof by_slot));
    ASSERT_OK(context, tufa_memory_copy(context, places, tufa_particles_places(particles), sizeof places));
    for (int slot = 0; slot < 3; slot++)
        cr_assert_eq(by_slot[slot], positions[places[slot]][0]);

    ASSERT_OK(context, tufa_particles_remove(particles, (int64_t[]){0}, 1));
    ASSERT_OK(context, tufa_particles_write(particles, TUFA_POSITION, (double[]){1, -INFINITY},
                                            &(tufa_particle_format){TUFA_F64, .first = 1}));
    ASSERT_FAILS(context, tufa_particles_bounds(particles, lo, hi), TUFA_INVALID,
                 "particle 2 has -inf in its position");
    tufa_context_destroy(context); /* before the set, which keeps it */
    tufa_particles_destroy(particles);
}

BACKEND_TEST(particles, bad_input_is_named)
{
    tufa_context *context = test_context(backend);
    tufa_particles *particles = nullptr;
    tufa_attribute own = 0;
    double values[12] = {};
    void *array = nullptr;
    ASSERT_FAILS(context, tufa_particles_create(context, 4, TUFA_F32, 1, &particles), TUFA_INVALID, "not 4");
    ASSERT_FAILS(context, tufa_particles_create(context, 3, TUFA_U8, 1, &particles), TUFA_INVALID, "not u8");
    ASSERT_FAILS(context, tufa_particles_create(context, 3, TUFA_F32, INT64_MAX, &particles), TUFA_INVALID,
                 "at most");
    ASSERT_OK(context, tufa_particles_create(context, 3, TUFA_F32, 4, &particles));
    ASSERT_FAILS(context, tufa_particles_remove(particles, nullptr, 1), TUFA_INVALID, "NULL");
    ASSERT_FAILS(context, tufa_particles_add(particles, -1), TUFA_INVALID, "cannot add -1");
    ASSERT_FAILS(context, tufa_particles_remove(particles, (int64_t[]){1, 4}, 2), TUFA_INVALID,
                 "no particle 4");
    ASSERT_FAILS(context, tufa_particles_read(particles, 40, values, nullptr), TUFA_INVALID,
                 "no attribute 40");
    ASSERT_FAILS(context, tufa_particles_write(particles, TUFA_MASS, nullptr, nullptr), TUFA_INVALID, "NULL");
    ASSERT_FAILS(
        context,
        tufa_particles_read(particles, TUFA_MASS, values, &(tufa_particle_format){.first = 2, .count = 3}),
        TUFA_INVALID, "the set has 4");
    ASSERT_FAILS(context, tufa_particles_access(particles, TUFA_MASS, 1, &array), TUFA_INVALID,
                 "no component 1");
    ASSERT_FAILS(context, tufa_particles_define(particles, "mass", TUFA_U8, 1, &own), TUFA_INVALID, "exists");
    ASSERT_FAILS(context, tufa_particles_define(particles, "", TUFA_U8, 1, &own), TUFA_INVALID, "name");
    cr_assert_eq(tufa_particles_count(particles), 4);
    cr_assert_not(tufa_particles_describe(particles, TUFA_MASS).stored);

    /* A double would round these. */
    const int64_t large[4] = {INT64_MAX, INT64_MIN + 1, 3, 4};
    int64_t back[4];
    const tufa_particle_format exact = {.type = TUFA_I64};
    ASSERT_OK(context, tufa_particles_define(particles, "tag", TUFA_I64, 1, &own));
    cr_assert_eq(tufa_particles_find(particles, "tag"), own);
    ASSERT_OK(context, tufa_particles_write(particles, own, large, &exact));
    ASSERT_OK(context, tufa_particles_read(particles, own, back, &exact));
    cr_assert_arr_eq(back, large, sizeof large);
    tufa_particles_destroy(particles);
    tufa_context_destroy(context);
}
