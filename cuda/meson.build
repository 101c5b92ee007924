# The project stays C-only and builds each CUDA file by hand, since Meson's own CUDA support misses header
# changes. The runtime is linked statically and finds the driver itself, so programs start without one.
nvcc_program = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
have_cuda = nvcc_program.found()
if not have_cuda
  subdir_done()
endif

fs = import('fs')
toolkit = fs.parent(fs.parent(run_command('realpath', nvcc_program.full_path(), check: true).stdout().strip()))
toolkit_libraries = toolkit / (fs.is_dir(toolkit / 'lib64') ? 'lib64' : 'lib')
toolkit_headers = ['-isystem', toolkit / 'include']
runtime_version = cc.get_define('CUDART_VERSION', prefix: '#include <cuda_runtime_api.h>', args: toolkit_headers)

# An older toolkit refuses the default C++ compiler, so it gets the newest one that it takes.
nvcc_host = []
foreach name : ['c++', 'g++-15', 'g++-14', 'g++-13', 'g++-12']
  host = find_program(name, required: false)
  if host.found() and run_command(nvcc_program, '-ccbin', host.full_path(), '-E', '-x', 'cu', '/dev/null',
                                  check: false, capture: false).returncode() == 0
    nvcc_host = ['-ccbin', host.full_path()]
    break
  endif
endforeach

# Loading compiled sweeps through the runtime (cudaLibraryLoadData) came with CUDA 12.8.
have_cuda = runtime_version != '' and runtime_version.to_int() >= 12080 and nvcc_host.length() > 0
if not have_cuda
  need = 'The CUDA back end needs CUDA 12.8 or later, and a g++ that its nvcc supports'
  assert(not get_option('cuda').enabled(), need)
  warning(need + ': building for the CPU only')
  subdir_done()
endif

cpp_standard = run_command(nvcc_program, '--help', check: true).stdout().contains('c++23') ? '23' : '20'
oldest_gpu = '75'
contracting_nvcc = [nvcc_program, nvcc_host, '-std=c++' + cpp_standard, '-O3', '-Xcompiler', '-fPIC,-Wall,-Wextra',
                    '-gencode', 'arch=compute_@0@,code=compute_@0@'.format(oldest_gpu)]
foreach architecture : get_option('gpu_architectures')
  contracting_nvcc += ['-gencode', 'arch=compute_@0@,code=sm_@0@'.format(architecture)]
endforeach
if get_option('werror')
  contracting_nvcc += ['-Werror', 'all-warnings', '-Xcompiler', '-Werror']
endif
# Most code rounds as it does on the CPU.
nvcc = contracting_nvcc + '--fmad=false'

cuda_runtime = declare_dependency(
  compile_args: toolkit_headers,
  link_args: ['-L' + toolkit_libraries, '-lcudart_static', '-lstdc++', '-ldl', '-lrt', '-lpthread'])

root = meson.project_source_root()
element_headers += {'engine': files('engine_elements.h'), 'visitor': files('visitor_elements.h')}
foreach name, source : element_headers + laws + {'primitives': files('primitives.cu')}
  compiler = name in laws ? contracting_nvcc + ['-I', meson.current_source_dir()] : nvcc
  library_sources += custom_target(name + '-cuda',
    input: source,
    output: name + '_cuda.o',
    depfile: name + '_cuda.d',
    command: [compiler, '-I', root / 'include', '-I', root / 'src', '-MD', '-MF', '@DEPFILE@',
              '-x', 'cu', '-c', '@INPUT@', '-o', '@OUTPUT@'])
endforeach

# What the run-time compiler reads, by the folder that its name is relative to.
runtime_headers = {
  'include': ['tufa/appender.h', 'tufa/base.h', 'tufa/context.h', 'tufa/embed.h', 'tufa/half.h', 'tufa/kernel.h',
              'tufa/kernel/cell.h', 'tufa/kernel/device.h', 'tufa/kernel/engine.h', 'tufa/kernel/state.h',
              'tufa/pair_callback.h', 'tufa/pointwise.h', 'tufa/stencil.h', 'tufa/topology.h', 'tufa/velocities.h',
              'tufa/verlet_view.h'],
  'src': ['grid/pass.h', 'grid/visit.h', 'pairs/pass.h'],
  'cuda': ['sweeps/arrays.cuh', 'sweeps/cell.cuh', 'sweeps/fused.cuh', 'sweeps/index_tile.cuh', 'sweeps/pairs.cuh',
           'sweeps/pointwise.cuh', 'sweeps/prelude.cuh', 'sweeps/quad_table.h', 'sweeps/slot_tile.cuh',
           'sweeps/visit_links.cuh', 'sweeps/visit_list.cuh', 'sweeps/visit_quads.cuh', 'sweeps/visit_slots.cuh',
           'sweeps/whole_block.cuh', 'sweeps/whole_table.h'],
}
embed_arguments = []
embed_inputs = []
foreach folder, names : runtime_headers
  foreach name : names
    embed_arguments += [root / folder, name]
    embed_inputs += root / folder / name
  endforeach
endforeach
library_sources += custom_target('runtime-headers',
  input: embed_inputs,
  output: 'runtime_headers.c',
  command: [find_program('embed.sh'), '@OUTPUT@', embed_arguments])

library_sources += files('backend.c', 'cache.c', 'engine.c', 'kernel.c', 'nvrtc.c', 'pairs.c', 'program.c',
                         'sources.c', 'tuning.c', 'visitor.c')
library_dependencies += cuda_runtime
library_args += [
  '-DTF_HAVE_CUDA',
  '-DTF_OLDEST_GPU=' + oldest_gpu,
  '-DTF_NVRTC_NAME="libnvrtc.so.@0@"'.format(runtime_version.to_int() / 1000),
  '-DTF_CUDA_LIBRARY_FOLDER="@0@"'.format(toolkit_libraries),
]
