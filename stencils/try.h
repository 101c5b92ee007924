#ifndef STENCILS_TRY_H
#define STENCILS_TRY_H

#include <tufa/context.h>

/* Returns from the calling function if a call fails. */
#define TRY(call)                          \
    do {                                   \
        const tufa_status tried_ = (call); \
        if (tried_ != TUFA_OK)             \
            return tried_;                 \
    } while (0)

#endif
