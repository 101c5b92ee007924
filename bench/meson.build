# The benchmark cases and their baselines, which tools/ links into the command.
bench_sources = []
bench_dependencies = [openmp]
bench_include = include_directories('.')
