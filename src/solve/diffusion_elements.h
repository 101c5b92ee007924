/* Moves values between fields and nodes, a slot at a time. An image cell repeats its source's work. */
#include "solve/diffusion.h"

typedef struct {
    tf_medium medium;
    tf_values u, f;
    double *x, *sources;
    const double *inflow;
    double keep, factor;
} node_args;

/* The sources, if they are wanted, get `factor` times u as well. */
TF_ELEMENT(import_slot, node_args)
{
    const int32_t node = args->medium.nodes[i];
    if (node < TF_GHOSTS)
        return;
    const double u = args->x[node] = tf_values_load(args->u, i);
    if (args->sources)
        args->sources[node] =
            (args->inflow ? args->inflow[node] : 0) +
            args->medium.scale * ((args->f.data ? tf_values_load(args->f, i) : 0) + args->factor * u);
}

TF_ELEMENT(export_slot, node_args)
{
    const int32_t node = args->medium.nodes[i];
    if (node >= TF_GHOSTS) {
        tf_values_store(args->u, i,
                        args->factor * args->x[node] +
                            (args->keep != 0 ? args->keep * tf_values_load(args->u, i) : 0));
    } else if (node != TF_NO_NODE) {
        const tufa_condition condition = args->medium.tables->conditions[node];
        if (condition == TUFA_FIXED_VALUE || condition == TUFA_FIXED_WALL)
            tf_values_store(args->u, i, (args->factor + args->keep) * args->x[node]);
    }
}
