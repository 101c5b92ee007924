test_sources += files('cloud.c', 'queries.c')
