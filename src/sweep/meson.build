library_sources += files('boundary.c', 'function.c', 'run.c', 'stencil.c', 'sweep.c')
element_headers += {'boundary': files('boundary_elements.h'), 'run': files('run_elements.h')}
