/* What both kinds of sow do. It is read once for each precision. */
#if TUFA_ONCE
TUFA_EMBED(__FILE__)
#endif

TUFA_INLINE void TUFA_TYPED(sow_around)(tufa_cell *cell)
{
    const tufa_value u = tufa_get(cell, 0);
    tufa_set(cell, 0, u + 1);
    tufa_set(cell, 1, tufa_get(cell, 1));
    tufa_reduce(cell, 0, 1);
    if (!tufa_has_neighbor(cell, 1, 0, 0))
        tufa_insert(cell, 1, 0, 0, 0, u);
    if (!tufa_has_neighbor(cell, -1, 0, 0))
        tufa_insert(cell, -1, 0, 0, 0, u + 20);
    if ((tufa_coordinate(cell, 0) + tufa_coordinate(cell, 1) + (int)tufa_step(cell)) % 11 == 0) {
        tufa_insert(cell, -2, 1, -3, 1, u);
        tufa_insert(cell, -2, 1, -3, 1, u + 40);
        tufa_insert(cell, 2, -1, 9, 0, u + 60);
    }
}
