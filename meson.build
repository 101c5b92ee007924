project('tufa', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['buildtype=release', 'warning_level=2', 'default_library=both'])

cc = meson.get_compiler('c')
oldest_compiler = {'gcc': '16', 'clang': '22'}
assert(cc.get_id() in oldest_compiler and cc.version().version_compare('>=' + oldest_compiler[cc.get_id()]),
       'Tufa needs GCC 16 or Clang 22, or later: name one in CC')
# Debian's Meson knows neither c_std=c23 nor these compilers' version of OpenMP, so both are plain flags.
add_project_arguments('-std=c23', '-D_GNU_SOURCE', language: 'c')

# What a stencil file needs. It includes and embeds itself by the path that the compiler was given, its
# embedded text has a label that link-time optimisation would lose, and its loops must vectorise without
# changing any result.
stencil_args = ['-iquote.', '-fno-lto', '-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math']

public_include = include_directories('include')
private_include = include_directories('src')
math = cc.find_library('m')
openmp = declare_dependency(compile_args: '-fopenmp', link_args: '-fopenmp')

library_sources = []
# Tiles and images move values as plain bits, and wide vectors pass only to functions that are inlined.
library_args = ['-fno-strict-aliasing', '-Wno-psabi']
library_dependencies = [math, openmp]
subdir('src')
subdir('stencils')
subdir('cuda')

libtufa = library('tufa', library_sources,
  include_directories: [public_include, private_include],
  c_args: stencil_args + library_args,
  dependencies: library_dependencies,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'src/exports.map',
  link_depends: 'src/exports.map',
  version: meson.project_version(),
  soversion: 1,
  install: true)
install_subdir('include/tufa', install_dir: get_option('includedir'))

tufa_dep = declare_dependency(
  link_with: libtufa,
  include_directories: public_include,
  compile_args: stencil_args,
  dependencies: math)
meson.override_dependency('tufa', tufa_dep)

import('pkgconfig').generate(libtufa,
  description: 'Stencil solvers on sparse block grids, on CPU and GPU',
  libraries: ['-lm', '-Wl,-rpath,${libdir}'],
  extra_cflags: ['-O3'] + stencil_args)

subdir('bench')
subdir('tools')
subdir('tests')
