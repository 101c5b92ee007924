test_sources += files('allen_cahn.c', 'box_heat.c', 'gpu.c', 'plot.c', 'wave.c')
