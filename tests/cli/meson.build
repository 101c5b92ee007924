test_sources += files(
  'bench.c',
  'berea.c',
  'describe.c',
  'flow.c',
  'flow_volume.c',
  'fronts.c',
  'gallery.c',
  'particles.c',
  'permeability.c',
  'run.c',
  'shell.c',
  'tortuosity.c',
  'usage.c',
)
test_dependencies += jansson
test_depends += tufa_command
