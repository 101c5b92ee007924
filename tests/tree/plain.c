#include "tree/plain.h"

#include <math.h>
#include <stdlib.h>

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static plain_sums zero_sums(const cloud *set)
{
    return (plain_sums){test_allocate(set->count + 1, sizeof(double[3])),
                        test_allocate(set->count + 1, sizeof(double[3])), 0, 0};
}

plain_sums plain_gravity(const cloud *set, double constant, double softening)
{
    plain_sums sums = zero_sums(set);
    for (int i = 0; i < set->count; i++)
        for (int j = 0; j < i; j++) {
            const double *to = set->at[j], *from = set->at[i];
            const double r[3] = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
            const double inverse = 1 / sqrt(dot(r, r) + softening * softening);
            const double own = constant * set->mass[i][0] * inverse,
                         other = constant * set->mass[j][0] * inverse;
            for (int axis = 0; axis < 3; axis++) {
                sums.first[i][axis] += other * inverse * inverse * r[axis];
                sums.first[j][axis] -= own * inverse * inverse * r[axis];
            }
            sums.second[i][0] -= other;
            sums.second[j][0] -= own;
            sums.energy -= own * set->mass[j][0];
        }
    sums.energy_scale = -sums.energy;
    return sums;
}

plain_sums plain_dipoles(const cloud *set, double prefactor)
{
    plain_sums sums = zero_sums(set);
    double (*field)[3] = sums.second;
    for (int i = 0; i < set->count; i++)
        for (int j = 0; j < i; j++) {
            const double *to = set->at[i], *from = set->at[j], *own = set->dipole[i], *other = set->dipole[j];
            const double r[3] = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
            const double inverse2 = 1 / dot(r, r), over3 = prefactor * inverse2 * sqrt(inverse2),
                         over5 = 3 * over3 * inverse2;
            const double a = dot(own, r), b = dot(other, r), along = dot(own, other) - 5 * a * b * inverse2;
            for (int axis = 0; axis < 3; axis++) {
                const double force = over5 * (along * r[axis] + a * other[axis] + b * own[axis]);
                sums.first[i][axis] += force;
                sums.first[j][axis] -= force;
                field[i][axis] += over5 * b * r[axis] - over3 * other[axis];
                field[j][axis] += over5 * a * r[axis] - over3 * own[axis];
            }
        }
    for (int i = 0; i < set->count; i++) {
        const double *m = set->dipole[i], b[3] = {field[i][0], field[i][1], field[i][2]};
        sums.energy -= dot(m, b) / 2;
        sums.energy_scale += fabs(dot(m, b)) / 2;
        for (int axis = 0; axis < 3; axis++)
            sums.second[i][axis] =
                m[(axis + 1) % 3] * b[(axis + 2) % 3] - m[(axis + 2) % 3] * b[(axis + 1) % 3];
    }
    return sums;
}

void plain_sums_free(plain_sums *sums)
{
    free(sums->first);
    free(sums->second);
}

static int compare_errors(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double error_percentile(const cloud *set, tufa_attribute attribute, double (*exact)[3], int percent)
{
    double (*found)[3] = cloud_read(set, attribute);
    double *errors = test_allocate(set->count + 1, sizeof *errors);
    for (int i = 0; i < set->count; i++) {
        const double miss = distance_between(found[i], exact[i]);
        REQUIRE(isfinite(miss), "attribute %d of particle %d is not finite", attribute, i);
        errors[i] = miss == 0 ? 0 : miss / sqrt(dot(exact[i], exact[i]));
    }
    qsort(errors, set->count, sizeof *errors, compare_errors);
    const double error = errors[(set->count * percent - 1) / 100];
    free(errors);
    free(found);
    return error;
}

double error_rms(const cloud *set, tufa_attribute attribute, double (*exact)[3])
{
    double (*found)[3] = cloud_read(set, attribute);
    double misses = 0, sizes = 0;
    for (int i = 0; i < set->count; i++) {
        misses += pow(distance_between(found[i], exact[i]), 2);
        sizes += dot(exact[i], exact[i]);
    }
    free(found);
    return misses == 0 ? 0 : sqrt(misses / sizes);
}
