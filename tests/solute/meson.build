test_sources += files('exact.c', 'input.c', 'properties.c', 'tank.c', 'units.c')
