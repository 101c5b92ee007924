library_sources += files('access.c', 'cells.c', 'job.c', 'lattice.c', 'links.c', 'step.c', 'velocities.c')
element_headers += {'cells': files('cells_elements.h'), 'links': files('links_elements.h'),
                    'step': files('step_elements.h')}
