library_sources += files('flush.c', 'inserts.c')
element_headers += {'inserts': files('inserts_elements.h'), 'inserts_flush': files('flush_elements.h')}
