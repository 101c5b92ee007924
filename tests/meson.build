criterion = dependency('criterion', required: get_option('tests'))
if not criterion.found()
  subdir_done()
endif

test_sources = files('support.c')
test_args = []
test_dependencies = [tufa_dep, criterion]
test_depends = []

subdir('io')
subdir('cli')

tufa_tests = executable('tufa-tests', test_sources, c_args: test_args, dependencies: test_dependencies)
test('tufa', tufa_tests, depends: test_depends, timeout: 0)
