# Each law is built by nvcc as well.
laws = {'gravity_float': files('gravity_float.c'), 'gravity_double': files('gravity_double.c'),
        'dipoles_float': files('dipoles_float.c'), 'dipoles_double': files('dipoles_double.c')}
foreach name, source : laws
  library_sources += source
endforeach
library_sources += files('groups.c', 'long_range.c', 'moments.c', 'results.c')
element_headers += {'long_range_groups': files('groups_elements.h'),
                    'long_range_results': files('results_elements.h')}
