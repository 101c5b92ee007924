test_sources += files(
  'boundaries.c',
  'cases.c',
  'channels.c',
  'collisions.c',
  'fields.c',
  'gpu.c',
  'input.c',
  'published.c',
  'stability.c',
  'storage.c',
  'tank.c',
  'textbook.c',
)
