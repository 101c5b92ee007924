test_sources += files('clouds.c', 'properties.c')
