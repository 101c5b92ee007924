# The benchmark cases and their baselines, which tools/ links into the command.
bench_include = include_directories('.')
bench_sources = files('baseline.c', 'cases.c', 'check.c', 'check_flow.c', 'measure_edit.c', 'measure_flow.c',
                      'measure_grid.c', 'measure_level_set.c', 'measure_life.c', 'measure_solve.c',
                      'measure_stencil.c', 'own_context.c', 'patch.c', 'plan.c', 'samples.c', 'solvers.c',
                      'timing.c', 'trial.c', 'trial_cells.c', 'trial_long_range.c', 'trial_melt.c',
                      'trial_reductions.c', 'windows.c')

# Unlike a stencil, the baselines may contract multiply-adds.
dense_cpu = static_library('dense-cpu', 'dense_cpu.c', 'direct.c',
  include_directories: public_include,
  c_args: ['-O3', '-ffp-contract=fast', '-fno-math-errno', '-fno-trapping-math'],
  dependencies: openmp)

# With the flags that pkg-config gives to users.
outside_heat = static_library('outside-heat', '../stencils/heat.c',
  include_directories: public_include,
  c_args: ['-O3', stencil_args, '-include', meson.current_source_dir() / 'outside.h'])

bench_dependencies = [openmp, declare_dependency(link_with: [dense_cpu, outside_heat])]

if have_cuda
  bench_sources += custom_target('dense-cuda',
    input: '../cuda/baseline/dense.cu',
    output: 'dense_cuda.o',
    depfile: 'dense_cuda.d',
    command: [contracting_nvcc, '-I', meson.current_source_dir(), '-I', meson.project_source_root() / 'include',
              '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
  bench_dependencies += [cuda_runtime, declare_dependency(compile_args: '-DBENCH_HAVE_CUDA')]
endif
