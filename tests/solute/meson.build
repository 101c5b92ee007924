test_sources += files('bath.c', 'exact.c', 'input.c', 'properties.c', 'units.c')
