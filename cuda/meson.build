have_cuda = false
nvcc = []
cuda_runtime = []
