/* A stencil that counts its cell up by 1, and inserts around it. */
#ifndef TESTS_INSERTS_SOW_H
#define TESTS_INSERTS_SOW_H

#include <tufa/embed.h>
#include <tufa/stencil.h>

TUFA_EMBED(__FILE__)

typedef enum {
    SOW_WELL,
    SOW_NAN,
    SOW_TOO_MANY,
    SOW_TOO_FAR,
    SOW_NO_COMPONENT,
} sow_misdeed;

typedef struct {
    sow_misdeed misdeed;
    int step; /* of the misdeed */
} sow_params;

#define SOW_SPEC .radius = 1, .components = 2, .reductions = {TUFA_SUM}, .inserts = 5

/* Only the first can misbehave. */
extern const tufa_stencil sow, sow_integer;

#endif
