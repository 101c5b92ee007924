library_sources += files('cell_list.c', 'frame.c', 'pair_list.c', 'search.c', 'sieve.c', 'verlet_list.c')
element_headers += {
  'cell_list': files('cell_list_elements.h'),
  'neighbor_search': files('search_elements.h'),
  'pair_list': files('pair_list_elements.h'),
  'verlet_list': files('verlet_list_elements.h'),
}
