cleave_library(kernels cleave_topology)
target_link_libraries(cleave_kernels PRIVATE Eigen3::Eigen)
cleave_use_cuda_libraries(algebra/backends/cuda.cu)

# g++ notes that it once passed 64-byte vectors differently.
set_property(SOURCE dynamics/backends/cpu.cpp algebra/direct/host_band.cpp APPEND PROPERTY COMPILE_OPTIONS -Wno-psabi)

# Its host code has parallel loops.
set_property(SOURCE solids/backends/cuda.cu APPEND PROPERTY COMPILE_OPTIONS -Xcompiler=-fopenmp)
