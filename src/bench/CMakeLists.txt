cleave_library(bench cleave_run)
target_link_libraries(cleave_bench PRIVATE Eigen3::Eigen)
cleave_use_cuda_libraries(cuda.cu)
