/* A model is a grid with a field of every type, beside plain dense arrays that say what they should hold. */
#ifndef TESTS_EDIT_MODEL_H
#define TESTS_EDIT_MODEL_H

#include "scene.h"

enum {
    MODEL_FIELDS = 5,
    MODEL_COMPONENTS = 2,
    MOST_LISTED_CELLS = 60,
};

typedef struct {
    scene scene; /* of an unbounded grid, a window that it is cut back to after each edit */
    tufa_context *context;
    tufa_grid *grid, *window;
    tufa_field *fields[MODEL_FIELDS];
    double *values[MODEL_FIELDS];
    uint64_t random;
} edit_model;

typedef enum {
    ADD_CELLS,
    REMOVE_CELLS,
    ADD_BOX,
    REMOVE_BOX,
    REMOVE_SELECTED,
    REMOVE_IF,
    DILATE,
    ERODE,
    KEEP_NEAR,
    UNITE,
    INTERSECT,
    SUBTRACT,
    EDIT_KINDS,
} edit_kind;

/* The arguments of every kind. */
typedef struct {
    edit_kind kind;
    tufa_point cells[MOST_LISTED_CELLS];
    int count;
    tufa_box box;
    int field; /* that the selection reads */
    tufa_selection selection;
    tufa_reach reach;
    scene other;
    tufa_grid *other_grid;
} edit;

edit_model model_make(tufa_context *context, const scene_spec *spec, bool unbounded);
void model_free(edit_model *model);

/* Ends the test unless the grid is valid, and it and all fields agree with the arrays. */
void model_assert_current(const edit_model *model);

/* Draws seeded arguments. */
edit edit_make(edit_model *model, edit_kind kind);
void edit_free(edit *edit);

/* Calls the library, and leaves the arrays alone. */
tufa_status edit_perform(const edit_model *model, const edit *edit);

/* After that has succeeded: does the same to the arrays, and compares. */
void model_follow(edit_model *model, const edit *edit);

/* A mask, for free(), of the cells that are within reach of a gap or of a face that is not periodic. */
uint8_t *scene_padding(const scene *scene, tufa_reach reach);

#endif
