foreach name : [
  'components',
]
  library_sources += files(name + '.c')
  element_headers += {name: files(name + '_elements.h')}
endforeach
