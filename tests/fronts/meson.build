test_sources += files('level_set.c', 'level_set_input.c', 'life.c', 'surface.c')
