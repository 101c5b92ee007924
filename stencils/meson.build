stencil_sources = files('gray_scott.c', 'heat.c')
library_sources += stencil_sources
