test_sources += files(
  'census.c',
  'density.c',
  'files.c',
  'generate.c',
  'npy.c',
  'pictures.c',
  'scenes.c',
  'table_formats.c',
  'tables.c',
  'tiff.c',
  'volume.c',
)
test_dependencies += [png, tiff]
