foreach name : [
  'algebra',
  'coarsen',
  'components',
  'diffusion',
  'floating',
  'graph',
  'iterate',
  'krylov_operator',
  'multigrid',
  'sample',
  'tortuosity',
]
  library_sources += files(name + '.c')
  element_headers += {name: files(name + '_elements.h')}
endforeach
library_sources += files('invert.c', 'medium.c')
library_sources += files('krylov.c', 'krylov_methods.c', 'krylov_solve.c')
