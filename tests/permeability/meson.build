test_sources += files('estimate.c', 'exact.c', 'outcomes.c', 'plain.c', 'published.c', 'solve.c')
