/* What can be told of a pore space before any fluid has moved through it. */
#ifndef TOOLS_FLOW_PORES_H
#define TOOLS_FLOW_PORES_H

#include "../geometry.h"

/* Lengths are in cells. */
typedef struct {
    double length;                  /* along the axis */
    double inlet, narrowest, mean;  /* open cross-sections */
    double diameter;                /* hydraulic: 4 volume / wetted area. Infinite if nothing is wetted */
    double mobility, most_mobility; /* greatest speed * viscosity / pressure gradient: likely, and at most */
} pore_space;

/* Whether a path joins the two faces along the axis. If so, and the axis is not periodic, the mask loses the
 * pores that are on no such path. */
bool keep_spanning_pores(tufa_volume *mask, int axis, const bool periodic[3]);

pore_space survey_pores(const tufa_volume *mask, int axis, const bool periodic[3]);

#endif
