library_sources += files('boundary.c', 'function.c', 'places.c', 'run.c', 'stencil.c', 'sweep.c')
element_headers += {'boundary': files('boundary_elements.h'), 'places': files('places_elements.h'),
                    'run': files('run_elements.h')}
