library_sources += files('ahead.c', 'backend.c', 'batch.c', 'engine.c', 'lanes.c', 'layers.c', 'load.c', 'pairs.c', 'shape.c',
                         'sort.c', 'spans.c', 'store.c', 'tile.c', 'visit_links.c', 'visit_singly.c',
                         'visit_slots.c', 'visitor.c')
