library_sources += files(
  'census.c',
  'colours.c',
  'density.c',
  'generate.c',
  'histogram.c',
  'imagej.c',
  'input.c',
  'npy.c',
  'npy_read.c',
  'npy_write.c',
  'picture.c',
  'scene.c',
  'table/columns.c',
  'table/csv.c',
  'table/decimal.c',
  'table/exchange.c',
  'table/names.c',
  'table/npy_read.c',
  'table/npy_write.c',
  'table/rows.c',
  'table/table.c',
  'table/write.c',
  'table/xyz_read.c',
  'table/xyz_write.c',
  'tiff_page.c',
  'tiff_stack.c',
  'volume.c',
)
element_headers += {'density': files('density_elements.h'), 'scene': files('scene_elements.h')}
png = dependency('libpng')
tiff = dependency('libtiff-4')
library_dependencies += [png, tiff]
