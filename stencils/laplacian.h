/* The 3-, 5- or 7-point Laplacian. It is read once for each precision, so it has no guard. */
#if TUFA_ONCE
TUFA_EMBED(__FILE__)
#define laplacian TUFA_TYPED(laplacian)
#endif

#if TUFA_HOST
/* Why steps of u += alpha * laplacian(u) are unstable, or NULL. */
static inline const char *refuse_alpha(double alpha, int dims)
{
    return alpha >= 0 && alpha <= 0.5 / dims
               ? nullptr
               : "the step is unstable unless alpha lies between 0 and 1/6 (1/4 in 2D, 1/2 in 1D)";
}
#endif

/* The sum over face neighbours of (neighbour - centre), for component f. */
TUFA_INLINE tufa_real laplacian(tufa_cell *cell, int f)
{
    const tufa_real along_x = tufa_neighbor(cell, -1, 0, 0, f) + tufa_neighbor(cell, 1, 0, 0, f);
    const tufa_real along_y = tufa_neighbor(cell, 0, -1, 0, f) + tufa_neighbor(cell, 0, 1, 0, f);
    const tufa_real along_z = tufa_neighbor(cell, 0, 0, -1, f) + tufa_neighbor(cell, 0, 0, 1, f);
    return tufa_fma(-6, tufa_get(cell, f), along_x + along_y + along_z);
}
