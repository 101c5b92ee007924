/* Sums of weighted vectors, of their squares, and of their moments. */
#include "core/team.h"
#include "particles/particles.h"

typedef enum {
    SQUARES, /* m v^2 */
    VECTORS, /* m v, then m */
    MOMENTS, /* m (x - about) x v */
} total_kind;

typedef struct {
    tf_teams teams;
    tf_column weights, vectors, positions; /* those without arrays are 1, 0 and 0 */
    double about[3];
} total_args;

TUFA_INLINE int total_columns(total_kind kind)
{
    return kind == SQUARES ? 1 : kind == VECTORS ? 4 : 3;
}

TF_INLINE void add_terms(total_kind kind, double m, const double v[3], const double r[3], double sums[4])
{
    if (kind == SQUARES) {
        sums[0] += m * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
        return;
    }
    for (int a = 0; a < 3; a++)
        sums[a] +=
            m * (kind == VECTORS ? v[a] : r[(a + 1) % 3] * v[(a + 2) % 3] - r[(a + 2) % 3] * v[(a + 1) % 3]);
    sums[3] += m;
}

/* `kind` and `wide` are constants, so the loop tests neither. */
TF_INLINE void total(const total_args *args, int64_t i, total_kind kind, bool wide)
{
    double sums[4] = {0, 0, 0, 0};
    TF_FOR_PACKS (pack, i, args->teams) {
        const tf_pack weights = tf_pack_load(args->weights.at[0], pack, wide, 1);
        tf_pack vectors[3], positions[3];
        for (int a = 0; a < 3; a++) {
            vectors[a] = tf_pack_load(args->vectors.at[a], pack, wide, 0);
            positions[a] = tf_pack_load(kind == MOMENTS ? args->positions.at[a] : nullptr, pack, wide, 0);
        }
        for (int lane = 0; lane < tf_pack_lanes(wide); lane++) {
            double v[3], r[3];
            for (int a = 0; a < 3; a++) {
                v[a] = tf_pack_get(&vectors[a], lane, wide);
                r[a] = tf_pack_get(&positions[a], lane, wide) - args->about[a];
            }
            if (tf_pack_holds(&args->teams, pack, lane, wide))
                add_terms(kind, tf_pack_get(&weights, lane, wide), v, r, sums);
        }
    }
    tf_team_store(&args->teams, i, TUFA_SUM, sums, total_columns(kind));
}

#define TOTAL_ELEMENT(name, kind, wide) \
    TF_ELEMENT(name, total_args)        \
    {                                   \
        total(args, i, kind, wide);     \
    }

TOTAL_ELEMENT(total_float_squares, SQUARES, false)
TOTAL_ELEMENT(total_float_vectors, VECTORS, false)
TOTAL_ELEMENT(total_float_moments, MOMENTS, false)
TOTAL_ELEMENT(total_double_squares, SQUARES, true)
TOTAL_ELEMENT(total_double_vectors, VECTORS, true)
TOTAL_ELEMENT(total_double_moments, MOMENTS, true)

typedef struct {
    tf_column masses, velocities, angular_velocities, energies;
    double inertia;
} kinetic_args;

TF_INLINE double square_of(const tf_column *vectors, int64_t slot)
{
    const double x = tf_column_get(vectors, 0, slot), y = tf_column_get(vectors, 1, slot),
                 z = tf_column_get(vectors, 2, slot);
    return x * x + y * y + z * z;
}

TF_ELEMENT(store_kinetic_energy, kinetic_args)
{
    const double moving = tf_column_get(&args->masses, 0, i) * square_of(&args->velocities, i);
    const double turning = args->inertia > 0 ? args->inertia * square_of(&args->angular_velocities, i) : 0;
    tf_column_set(&args->energies, 0, i, (moving + turning) / 2);
}
