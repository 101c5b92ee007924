library_sources += files('split.c', 'tree.c')
element_headers += {'tree_split': files('split_elements.h'), 'tree': files('tree_elements.h')}
