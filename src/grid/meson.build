foreach name : ['field', 'grid', 'images', 'runs', 'sources', 'topology', 'transfer']
  library_sources += files(name + '.c')
  element_headers += {name: files(name + '_elements.h')}
endforeach
