#ifndef LIFE_GENERATION_H
#define LIFE_GENERATION_H

#include <tufa/embed.h>
#include <tufa/stencil.h>

TUFA_EMBED(__FILE__)

enum {
    LIFE_COUNTS = 9, /* of live neighbours: 0 to 8 */
};

typedef struct {
    int32_t lives; /* the rule's `born` bits, then its `survives` bits */
} life_params;

#endif
