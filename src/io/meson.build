library_sources += files(
  'census.c',
  'colours.c',
  'generate.c',
  'histogram.c',
  'imagej.c',
  'input.c',
  'npy_read.c',
  'npy_write.c',
  'picture.c',
  'scene.c',
  'tiff_page.c',
  'tiff_stack.c',
  'volume.c',
)
element_headers += {'scene': files('scene_elements.h')}
png = dependency('libpng')
tiff = dependency('libtiff-4')
library_dependencies += [png, tiff]
