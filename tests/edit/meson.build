test_sources += files('failures.c', 'memory.c', 'model.c', 'resample.c', 'sequences.c', 'sweeps.c',
                      'unbounded.c')
