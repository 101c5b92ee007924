criterion = dependency('criterion', required: get_option('tests'))
if not criterion.found()
  subdir_done()
endif

test_sources = files(
  'support.c',
  'scene.c',
  'core/context.c',
  'core/pool.c',
  'grid/build.c',
  'grid/dense_accessor.c',
  'grid/field.c',
  'grid/host_loops.c',
  'grid/neighbors.c',
  'grid/sparse_accessor.c',
  'solve/algebra.c',
  'solve/components.c',
  'solve/diffusion_exact.c',
  'solve/diffusion_iterations.c',
  'solve/diffusion_medium.c',
  'solve/diffusion_plain.c',
  'solve/diffusion_random.c',
  'solve/diffusion_sanitize.c',
  'solve/diffusion_squeeze.c',
  'solve/diffusion_steps.c',
  'solve/diffusion_stops.c',
  'solve/krylov.c',
  'solve/tortuosity_data.c',
  'solve/tortuosity_estimate.c',
  'solve/tortuosity_exact.c',
  'solve/tortuosity_outcomes.c',
  'solve/tortuosity_sample.c',
  'solve/tortuosity_winding.c',
  'stencils/climb.c',
  'stencils/everyday.c',
  'stencils/mix_integer.c',
  'stencils/mix_real.c',
  'stencils/not_for_the_gpu.c',
  'stencils/operators.c',
  'stencils/saboteur.c',
  'stencils/tuned.c',
  'stencils/unembedded_header.c',
  'stencils/unembedded_macro.c',
  'stencils/variable.c',
  'sweep/boundaries.c',
  'sweep/compile.c',
  'sweep/everyday.c',
  'sweep/input.c',
  'sweep/large.c',
  'sweep/methods.c',
  'sweep/models.c',
  'sweep/plain_function.c',
  'sweep/problem.c',
  'sweep/random.c',
  'sweep/reference.c',
  'sweep/rig.c',
  'sweep/sanitize.c',
  'sweep/stops.c',
  'sweep/trial.c',
)
test_args = ['-DTUNED_GAIN=3']
test_dependencies = [tufa_dep, criterion]
test_depends = []

if have_cuda
  compile_device_loops = [nvcc, '-I', meson.project_source_root() / 'include',
                          '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@']
  test_sources += custom_target(
    input: 'grid/device_loops.cu',
    output: 'device_loops.o',
    depfile: 'device_loops.d',
    command: compile_device_loops)
  test_args += '-DTESTS_HAVE_CUDA'
  test_dependencies += cuda_runtime
endif

subdir('lattice')
subdir('flow')
subdir('permeability')
subdir('solute')
subdir('particles')
subdir('tree')
subdir('neighbors')
subdir('pairs')
subdir('coupling')
subdir('edit')
subdir('inserts')
subdir('gallery')
subdir('fronts')
subdir('io')
subdir('cli')

tufa_tests = executable('tufa-tests', test_sources, c_args: test_args, dependencies: test_dependencies)
test('tufa', tufa_tests, depends: test_depends, timeout: 0)
