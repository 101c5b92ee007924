library_sources += files('query.c', 'split.c', 'tree.c')
element_headers += {'tree_split': files('split_elements.h'), 'tree': files('tree_elements.h')}
element_headers += {'tree_query': files('query_elements.h')}
