library_sources += files('backend.c', 'engine.c', 'exchange.c', 'lanes.c', 'sort.c', 'spans.c', 'tile.c')
