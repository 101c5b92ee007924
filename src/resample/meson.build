library_sources += files('fields.c', 'grids.c')
element_headers += {'resample_fields': files('fields_elements.h'), 'resample_grids': files('grids_elements.h')}
