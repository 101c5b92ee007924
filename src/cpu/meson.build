library_sources += files('backend.c', 'engine.c', 'lanes.c', 'layers.c', 'load.c', 'shape.c', 'sort.c', 'spans.c',
                         'store.c', 'tile.c')
