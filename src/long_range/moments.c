/* A tree's moments, as users read them. */
#include "long_range/sums.h"

typedef struct {
    double (*fours)[4];
    tf_probe *probes;
} host_copy;

/* A walk's moments are scaled by the strength and the radius, and divided by factorials. */
static void unscale(const tf_sums *sums, const host_copy *copy, int order, double *moments)
{
    static const double factorials[TUFA_MAX_MOMENT_ORDER + 1] = {1, 1, 2, 6, 24};
    const int64_t nodes = sums->walk.node_count;
    for (int64_t node = 0; node < nodes; node++, moments += tufa_moment_count(order)) {
        const double radius = copy->probes[node].radius * sums->walk.root_radius;
        double scale = sums->strength;
        for (int degree = 0; degree <= order; degree++) {
            scale *= degree > sums->of_dipoles ? radius : 1;
            for (int a = 0; a <= degree; a++) {
                for (int b = 0, c = degree - a; c >= 0; b++, c--) {
                    const int k = tufa_moment_index(a, b, c);
                    moments[k] = copy->fours[k / 4 * nodes + node][k % 4] * scale * factorials[a] *
                                 factorials[b] * factorials[c];
                }
            }
        }
    }
}

static tufa_status read_moments(tf_sums *sums, host_copy *copy, int order, double *moments)
{
    tufa_context *context = sums->tree->particles->context;
    const int64_t nodes = sums->tree->node_count, fours = tf_divide_up(tufa_moment_count(order), 4) * nodes;
    TF_TRY(tf_sums_prepare(sums));
    TF_TRY(tf_sums_find_moments(sums, sums->of_dipoles ? &tf_dipoles_double : &tf_gravity_double));
    TF_TRY(tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, fours, sizeof *copy->fours,
                          &copy->fours));
    TF_TRY(tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, nodes, sizeof *copy->probes,
                          &copy->probes));
    TF_TRY(tufa_memory_copy(context, copy->fours, sums->walk.moments, (size_t)fours * sizeof *copy->fours));
    TF_TRY(tufa_memory_copy(context, copy->probes, sums->walk.probes, (size_t)nodes * sizeof *copy->probes));
    unscale(sums, copy, order, moments);
    return TUFA_OK;
}

tufa_status tufa_tree_read_moments(const tufa_tree *tree, tufa_attribute source, int order, double *moments)
{
    tufa_context *context = tree->particles->context;
    if (source != TUFA_MASS && source != TUFA_DIPOLE)
        return TF_FAIL(context, TUFA_INVALID, "a tree has moments of TUFA_MASS and TUFA_DIPOLE only");
    if (order < 0 || order > TUFA_MAX_MOMENT_ORDER)
        return TF_FAIL(context, TUFA_INVALID, "moments have an order of 0 to %d, not %d",
                       TUFA_MAX_MOMENT_ORDER, order);
    if (!moments && tree->count)
        return TF_FAIL(context, TUFA_INVALID, "the array for the moments is NULL");
    TF_TRY(tf_tree_check_current(tree));
    tf_sums sums = {.tree = tree, .of_dipoles = source == TUFA_DIPOLE};
    host_copy copy = {nullptr, nullptr};
    const tufa_status status = tree->count ? read_moments(&sums, &copy, order, moments) : TUFA_OK;
    tufa_memory_free(context, copy.fours);
    tufa_memory_free(context, copy.probes);
    tf_sums_release(&sums);
    return status;
}
