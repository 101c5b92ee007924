foreach name : ['cubes', 'darcy', 'gauge', 'ledges']
  library_sources += files(name + '.c')
  element_headers += {name: files(name + '_elements.h')}
endforeach
library_sources += files('course.c', 'pace.c', 'permeability.c', 'settle.c')
