library_sources += files('allen_cahn.c', 'box_heat.c', 'gray_scott.c', 'heat.c', 'wave.c')
library_sources += files('flow/curl.c', 'flow/d2q9.c', 'flow/d3q19.c', 'flow/d3q27.c', 'flow/fields.c',
                         'flow/flow.c', 'flow/options.c')
library_sources += files('solute/domain.c', 'solute/face_stencils.c', 'solute/faces.c', 'solute/solute.c',
                         'solute/step_stencils.c', 'units.c')
library_sources += files('pairs/lj.c', 'pairs/lj_callbacks.c', 'pairs/sph.c', 'pairs/sph_callbacks.c')
library_sources += files('level_set/advance.c', 'level_set/band.c', 'level_set/flows.c', 'level_set/gauges.c',
                         'level_set/level_set.c', 'level_set/motion.c', 'level_set/redistance.c',
                         'level_set/sample.c', 'life/generation.c', 'life/life.c', 'life/patterns.c')
