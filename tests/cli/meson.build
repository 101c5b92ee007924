test_sources += files('bench.c', 'berea.c', 'describe.c', 'run.c', 'shell.c', 'tortuosity.c', 'usage.c')
test_dependencies += jansson
test_depends += tufa_command
