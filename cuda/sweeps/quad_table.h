/* A quad is four full blocks in a row along x, amid full blocks. Its table holds the first slots of those and
 * of the blocks around them, with x fastest. */
#ifndef TF_QUAD_TABLE_H
#define TF_QUAD_TABLE_H

enum {
    TF_QUAD_BLOCKS = 4,
    TF_QUAD_COLUMNS = TF_QUAD_BLOCKS + 2,
    TF_QUAD_TABLE_SIZE = 9 * TF_QUAD_COLUMNS,
};

#endif
