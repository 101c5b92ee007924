library_sources += files('edit.c', 'particles.c', 'values.c')
element_headers += {'particle_edit': files('edit_elements.h'), 'particle_values': files('values_elements.h')}
