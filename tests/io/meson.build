test_sources += files('census.c', 'files.c', 'generate.c', 'npy.c', 'pictures.c', 'tiff.c', 'volume.c')
test_dependencies += [png, tiff]
