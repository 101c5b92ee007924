test_sources += files('cloud.c', 'dipoles.c', 'gravity.c', 'plain.c', 'queries.c', 'robustness.c', 'structure.c')
