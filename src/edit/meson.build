library_sources += files('apply.c', 'cells.c', 'reach.c')
element_headers += {'edit_apply': files('apply_elements.h'), 'edit_cells': files('cells_elements.h'),
                    'edit_reach': files('reach_elements.h')}
