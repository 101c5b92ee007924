test_sources += files('batches.c', 'callbacks.c', 'failures.c', 'host_loops.c', 'ledger.c', 'sow.c', 'sow_integer.c')

if have_cuda
  test_sources += custom_target(
    input: 'device_loops.cu',
    output: 'insert_loops.o',
    depfile: 'insert_loops.d',
    command: compile_device_loops)
endif
