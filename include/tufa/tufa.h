/* All of Tufa's host interface. Stencil files include <tufa/kernel.h> instead. */
#ifndef TUFA_H
#define TUFA_H

#include <tufa/algebra.h>
#include <tufa/census.h>
#include <tufa/components.h>
#include <tufa/context.h>
#include <tufa/coupling.h>
#include <tufa/diffusion.h>
#include <tufa/edit.h>
#include <tufa/field.h>
#include <tufa/flow.h>
#include <tufa/grid.h>
#include <tufa/inserts.h>
#include <tufa/krylov.h>
#include <tufa/lattice.h>
#include <tufa/leapfrog.h>
#include <tufa/lennard_jones.h>
#include <tufa/level_set.h>
#include <tufa/life.h>
#include <tufa/long_range.h>
#include <tufa/memory.h>
#include <tufa/neighbors.h>
#include <tufa/pairs.h>
#include <tufa/particles.h>
#include <tufa/permeability.h>
#include <tufa/resample.h>
#include <tufa/save.h>
#include <tufa/scene.h>
#include <tufa/solute.h>
#include <tufa/sph.h>
#include <tufa/stencil.h>
#include <tufa/stencils/allen_cahn.h>
#include <tufa/stencils/box_heat.h>
#include <tufa/stencils/gray_scott.h>
#include <tufa/stencils/heat.h>
#include <tufa/stencils/wave.h>
#include <tufa/sweep.h>
#include <tufa/table.h>
#include <tufa/tortuosity.h>
#include <tufa/totals.h>
#include <tufa/tree.h>
#include <tufa/tree_query.h>
#include <tufa/units.h>
#include <tufa/volume.h>

#endif
