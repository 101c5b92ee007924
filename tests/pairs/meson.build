test_sources += files('callbacks.c', 'fluid.c', 'gpu.c', 'input.c', 'lennard_jones.c', 'probes.c', 'sph.c')
