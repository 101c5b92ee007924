test_sources += files(
  'access.c',
  'boundaries.c',
  'gpu.c',
  'half.c',
  'input.c',
  'memory.c',
  'models.c',
  'plain.c',
  'routes.c',
  'stops.c',
  'streaming.c',
  'twin.c',
)
