foreach name : [
  'coarsen',
  'components',
  'diffusion',
  'floating',
  'graph',
  'iterate',
  'multigrid',
  'tortuosity',
]
  library_sources += files(name + '.c')
  element_headers += {name: files(name + '_elements.h')}
endforeach
library_sources += files('invert.c', 'medium.c')
