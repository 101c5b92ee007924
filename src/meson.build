# Headers of per-element functions, which nvcc builds as well.
element_headers = {}

subdir('core')
subdir('grid')
subdir('cpu')
subdir('sweep')
subdir('lattice')
subdir('solve')
subdir('permeability')
subdir('particles')
subdir('tree')
subdir('long_range')
subdir('neighbors')
subdir('pairs')
subdir('motion')
subdir('coupling')
subdir('io')
