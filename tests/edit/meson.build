test_sources += files('failures.c', 'memory.c', 'model.c', 'sequences.c', 'sweeps.c', 'unbounded.c')
