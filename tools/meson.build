jansson = dependency('jansson')

tufa_command = executable('tufa',
  files(
    'bench.c',
    'boundaries.c',
    'command.c',
    'geometry.c',
    'info.c',
    'job.c',
    'main.c',
    'models.c',
    'options.c',
    'pictures.c',
    'progress.c',
    'run.c',
    'slice.c',
    'start.c',
  ),
  bench_sources,
  include_directories: bench_include,
  dependencies: [tufa_dep, jansson, bench_dependencies],
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'))
