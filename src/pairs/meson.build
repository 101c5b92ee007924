library_sources += files('pairs.c')
element_headers += {'pairs': files('pairs_elements.h')}
