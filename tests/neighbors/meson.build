test_sources += files('cloud.c', 'host_loops.c', 'ids.c', 'input.c', 'pairs.c', 'verlet.c')

if have_cuda
  test_sources += custom_target(
    input: 'device_loops.cu',
    output: 'neighbor_loops.o',
    depfile: 'neighbor_loops.d',
    command: compile_device_loops)
endif
