# Sets CLEAVE_HAS_CUDA. Without a usable nvcc the build is for the CPU alone.
set(CLEAVE_HAS_CUDA OFF)
if(CLEAVE_CUDA AND NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE)  # look again: the toolkit may have been installed since
  if(DEFINED ENV{CUDACXX})
    set(cleave_nvcc $ENV{CUDACXX})
  else()
    # NVIDIA's installers leave nvcc off the PATH.
    find_program(cleave_nvcc nvcc PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin NO_CACHE)
  endif()
  if(cleave_nvcc)
    # An nvcc before 12.0 has no C++20, and each refuses host compilers newer than itself.
    set(cleave_host_compiler ${CMAKE_CXX_COMPILER})
    if(CMAKE_CUDA_HOST_COMPILER)
      set(cleave_host_compiler ${CMAKE_CUDA_HOST_COMPILER})
    elseif(DEFINED ENV{CUDAHOSTCXX})
      set(cleave_host_compiler $ENV{CUDAHOSTCXX})
    endif()
    file(WRITE ${PROJECT_BINARY_DIR}/CMakeFiles/nvcc_probe.cu "#include <span>\n__global__ void probe() {}\n")
    execute_process(COMMAND ${cleave_nvcc} -std=c++20 -ccbin ${cleave_host_compiler} -c nvcc_probe.cu
                    WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/CMakeFiles
                    RESULT_VARIABLE cleave_nvcc_failed OUTPUT_QUIET ERROR_VARIABLE cleave_nvcc_error)
    if(cleave_nvcc_failed)
      message(WARNING "Building for the CPU alone, since ${cleave_nvcc} cannot compile C++20 with "
                      "${cleave_host_compiler}. Use CUDA 12 or later, and set CUDAHOSTCXX to a g++ that it supports.\n"
                      "${cleave_nvcc_error}")
    else()
      set(CMAKE_CUDA_COMPILER ${cleave_nvcc} CACHE FILEPATH "CUDA compiler")
      set(CMAKE_CUDA_HOST_COMPILER ${cleave_host_compiler})
    endif()
  endif()
endif()

if(CLEAVE_CUDA AND CMAKE_CUDA_COMPILER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    include(${CMAKE_CURRENT_LIST_DIR}/gpu_architectures.cmake)
    cleave_gpu_architectures(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_COMPILER} "${CLEAVE_GPUS}")
  endif()
  enable_language(CUDA)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)  # the first to know nvcc's flag for C++20
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
  # A static runtime lets the program start where there is no driver.
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  find_package(CUDAToolkit REQUIRED)
  set(CLEAVE_HAS_CUDA ON)
elseif(CLEAVE_REQUIRE_CUDA)
  message(FATAL_ERROR "CLEAVE_REQUIRE_CUDA is on, but there is no usable nvcc. Put one on the PATH, or set CUDACXX.")
endif()
message(NOTICE "cleave: CUDA back end ${CLEAVE_HAS_CUDA} ${CMAKE_CUDA_ARCHITECTURES}")
