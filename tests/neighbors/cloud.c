#include "cloud.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* The rows of the inverse of the edges' matrix, by Cramer's rule. A missing edge counts as a unit one. */
static void find_duals(const cloud *c, double duals[3][3])
{
    double e[3][3];
    memcpy(e, c->domain.edges, sizeof e);
    for (int a = 0; a < 3; a++)
        if (e[a][0] == 0 && e[a][1] == 0 && e[a][2] == 0)
            e[a][a] = 1;
    for (int a = 0; a < 3; a++) {
        const double *u = e[(a + 1) % 3], *v = e[(a + 2) % 3];
        const double n[3] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
        for (int k = 0; k < 3; k++)
            duals[a][k] = n[k] / (n[0] * e[a][0] + n[1] * e[a][1] + n[2] * e[a][2]);
    }
}

/* The offset to the nearest image, and its length's square. */
static double separate(const cloud *c, double duals[3][3], const double *from, const double *to, double d[3])
{
    const double plain[3] = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
    long double exact[3] = {(long double)to[0] - from[0], (long double)to[1] - from[1],
                            (long double)to[2] - from[2]};
    for (int a = 0; a < 3; a++) {
        const double turns = plain[0] * duals[a][0] + plain[1] * duals[a][1] + plain[2] * duals[a][2];
        for (int k = 0; k < 3 && c->domain.periodic[a]; k++)
            exact[k] -= (long double)rint(turns) * c->domain.edges[a][k];
    }
    for (int k = 0; k < 3; k++)
        d[k] = (double)exact[k];
    return d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
}

static void invent_box(cloud *c, uint64_t *seed)
{
    const int shape = (int)(random_bits(seed) % 3); /* upright, skewed, or skewed both ways and mirrored */
    for (int a = 0; a < c->dims; a++) {
        c->domain.origin[a] = 20 * random_fraction(seed) - 10;
        c->domain.periodic[a] = random_bits(seed) % 3;
        for (int k = 0; k < c->dims; k++)
            if (k == a)
                c->domain.edges[a][k] = (shape == 2 && a == 0 ? -1 : 1) * (5 + 7 * random_fraction(seed));
            else if (shape == 2 || (shape == 1 && k < a))
                c->domain.edges[a][k] = (shape == 2 ? 4 : 12) * (random_fraction(seed) - 0.5);
    }
    double duals[3][3], most = 6;
    find_duals(c, duals);
    for (int a = 0; a < c->dims; a++)
        if (c->domain.periodic[a])
            most = fmin(most, 0.5 / hypot(hypot(duals[a][0], duals[a][1]), duals[a][2]));
    c->cutoff = most * pow(0.03, pow(random_fraction(seed), 2));
}

void cloud_invent(cloud *c, tufa_context *context, uint64_t *seed)
{
    *c = (cloud){context, 1 + (int)(random_bits(seed) % 5 + 1) / 2, 2 + (int)(random_bits(seed) % 250),
                 .type = random_bits(seed) % 2 ? TUFA_F32 : TUFA_F64};
    c->dims = c->dims > 3 ? 3 : c->dims;
    c->slack = 200 * (c->type == TUFA_F32 ? FLT_EPSILON / 4 : DBL_EPSILON);
    invent_box(c, seed);
    const double spread = random_bits(seed) % 2 ? 1 : 3;
    for (int i = 0; i < c->count; i++) {
        memcpy(c->x[i], i % 2 ? c->x[i - 1] : c->domain.origin, sizeof c->x[i]);
        for (int a = 0; a < c->dims; a++) {
            /* Every other particle is near the one before, so that a small cutoff has pairs too. */
            const double along = i % 2 ? 0 : 0.5 + spread * (random_fraction(seed) - 0.5);
            c->x[i][a] += i % 2 && spread > 1 ? c->cutoff * (2 * random_fraction(seed) - 1) : 0;
            for (int k = 0; k < c->dims; k++)
                c->x[i][k] += along * c->domain.edges[a][k];
        }
    }
    cloud_write(c);
    while (cloud_is_ambiguous(c))
        c->cutoff *= 0.999;
}

void cloud_write(cloud *c)
{
    double packed[3 * MOST_IN_CLOUD];
    for (int i = 0; i < c->count; i++)
        for (int a = 0; a < c->dims; a++)
            packed[i * c->dims + a] = c->x[i][a] = c->type == TUFA_F32 ? (float)c->x[i][a] : c->x[i][a];
    if (!c->particles)
        ASSERT_OK(c->context, tufa_particles_create(c->context, c->dims, c->type, c->count, &c->particles));
    ASSERT_OK(c->context, tufa_particles_write(c->particles, TUFA_POSITION, packed, nullptr));
}

bool cloud_is_ambiguous(const cloud *c)
{
    double duals[3][3], d[3];
    find_duals(c, duals);
    for (int i = 0; i < c->count; i++)
        for (int j = 0; j < i; j++)
            if (fabs(sqrt(separate(c, duals, c->x[i], c->x[j], d)) - c->cutoff) < c->slack)
                return true;
    return false;
}

/* Frees the sightings. */
static void assert_sightings(const cloud *c, sighting *seen, bool with_self, bool with_offsets,
                             const char *by)
{
    double duals[3][3], d[3];
    find_duals(c, duals);
    for (int i = 0; i < c->count; i++) {
        sighting plain = {};
        for (int j = 0; j < c->count; j++) {
            const double square = separate(c, duals, c->x[i], c->x[j], d);
            if ((j != i || with_self) && square < c->cutoff * c->cutoff)
                sight(&plain, j, d, square);
        }
        double error = fabs(seen[i].squares - plain.squares) / (2 * c->cutoff);
        for (int a = 0; a < 3; a++)
            error = fmax(error, fabs(seen[i].offsets[a] - plain.offsets[a]));
        if (seen[i].count != plain.count || seen[i].members != plain.members ||
            (with_offsets && !(error <= c->slack * (double)plain.count)))
            cr_assert_fail("%s: place %d of %d in %dD, cutoff %g, has %d neighbours for %d, off by %g", by, i,
                           c->count, c->dims, c->cutoff, (int)seen[i].count, (int)plain.count, error);
    }
    free(seen);
}

static sighting *sight_pairs(const cloud *c, const tufa_cell_list *cells)
{
    tufa_pair_list *list = nullptr;
    ASSERT_OK(c->context, tufa_pair_list_create(cells, &list));
    const int64_t count = tufa_pair_list_count(list);
    tufa_place_pair *pairs = test_allocate(count + 1, sizeof *pairs);
    sighting *seen = test_allocate(c->count + 1, sizeof *seen);
    ASSERT_OK(c->context, tufa_pair_list_read(list, pairs));
    for (int64_t p = 0; p < count; p++) {
        if (pairs[p].first < 0 || pairs[p].first >= pairs[p].second || pairs[p].second >= c->count)
            cr_assert_fail("pair %d, %d", pairs[p].first, pairs[p].second);
        sight(&seen[pairs[p].first], pairs[p].second, (double[3]){0}, 0);
        sight(&seen[pairs[p].second], pairs[p].first, (double[3]){0}, 0);
    }
    free(pairs);
    tufa_pair_list_destroy(list);
    return seen;
}

void assert_cell_list(const cloud *c, const tufa_cell_list *list)
{
    survey job = {WALKS_FROM, .places = tufa_particles_places(c->particles)};
    ASSERT_OK(c->context, tufa_cell_list_view(list, &job.cells));
    assert_sightings(c, sight_pairs(c, list), false, false, "pair list");
    assert_sightings(c, run_survey(c->context, job, c->count), false, true, "walk from");
    job.kind = WALKS_AROUND;
    job.positions = c->x[0];
    assert_sightings(c, run_survey(c->context, job, c->count), true, true, "walk around");
}

void assert_verlet_list(const cloud *c, const tufa_verlet_list *list)
{
    survey job = {VERLET_ROWS, .places = tufa_particles_places(c->particles)};
    ASSERT_OK(c->context, tufa_verlet_list_view(list, &job.verlet));
    assert_sightings(c, run_survey(c->context, job, c->count), false, true, "Verlet list");
}

int64_t count_pairs(tufa_particles *particles, const tufa_domain *domain, double cutoff)
{
    tufa_context *context = tufa_particles_context(particles);
    tufa_cell_list *cells = nullptr;
    tufa_pair_list *pairs = nullptr;
    ASSERT_OK(context, tufa_cell_list_create(particles, domain, cutoff, &cells));
    ASSERT_OK(context, tufa_pair_list_create(cells, &pairs));
    tufa_cell_list_destroy(cells);
    const int64_t count = tufa_pair_list_count(pairs);
    tufa_pair_list_destroy(pairs);
    return count;
}

int64_t assert_all_lists(cloud *c)
{
    tufa_cell_list *cells = nullptr;
    tufa_verlet_list *verlet = nullptr;
    cloud_write(c);
    ASSERT_OK(c->context, tufa_cell_list_create(c->particles, &c->domain, c->cutoff, &cells));
    ASSERT_OK(c->context, tufa_verlet_list_create(
                              c->particles, &(tufa_verlet_options){c->cutoff, .domain = c->domain}, &verlet));
    assert_cell_list(c, cells);
    assert_verlet_list(c, verlet);
    const int64_t count = count_pairs(c->particles, &c->domain, c->cutoff);
    tufa_particles_destroy(c->particles);
    c->particles = nullptr;
    tufa_verlet_list_destroy(verlet);
    tufa_cell_list_destroy(cells);
    cr_assert_eq(list_bytes(c->context), 0);
    return count;
}

size_t list_bytes(tufa_context *context)
{
    const tufa_space space =
        tufa_context_backend(context) == TUFA_BACKEND_CPU ? TUFA_HOST_MEMORY : TUFA_DEVICE_MEMORY;
    const tufa_memory_report report = tufa_memory_query(context, space);
    return report.by_owner[TUFA_OWNER_NEIGHBORS].in_use + report.by_owner[TUFA_OWNER_SCRATCH].in_use;
}
