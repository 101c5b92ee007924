library_sources += files('leapfrog.c', 'totals.c')
element_headers += {'leapfrog': files('leapfrog_elements.h'), 'totals': files('totals_elements.h')}
