test_sources += files('conservation.c', 'leapfrog.c', 'sets.c', 'swarm.c', 'totals.c')
