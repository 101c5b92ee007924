library_sources += files('context.c', 'file.c', 'host_memory.c', 'pool.c', 'reduce.c', 'team.c')
element_headers += {'reduce': files('reduce_elements.h')}
