test_sources += files('leapfrog.c', 'sets.c', 'swarm.c', 'totals.c')
