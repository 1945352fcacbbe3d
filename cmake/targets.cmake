# cleave_library(NAME [DEPENDENCY...]) makes cleave_NAME from every .cpp file in and below the current folder. A build
# with CUDA adds the .cu files, and if there are any, defines CLEAVE_HAS_CUDA in that library. A subfolder with a
# CMakeLists.txt of its own is left to that file.
function(cleave_library name)
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp *.cu)
  file(GLOB own_lists RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */CMakeLists.txt)
  list(TRANSFORM own_lists REPLACE "/CMakeLists.txt" "" OUTPUT_VARIABLE own_folders)
  foreach(folder IN LISTS own_folders)
    list(FILTER sources EXCLUDE REGEX "^${folder}/")
  endforeach()
  if(NOT CLEAVE_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()

  add_library(cleave_${name} STATIC ${sources})
  target_include_directories(cleave_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(cleave_${name} PUBLIC ${ARGN})
  if(sources MATCHES "\\.cu(;|$)")
    target_link_libraries(cleave_${name} PRIVATE CUDA::cudart_static)
    target_compile_definitions(cleave_${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:CLEAVE_HAS_CUDA>)
  endif()

  # Most files are short and share their headers, so batches of them compile much faster. A back end is long on its own.
  set_target_properties(cleave_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
  list(FILTER sources INCLUDE REGEX "backends/cpu\\.cpp$|_packs\\.cpp$|\\.cu$")
  set_property(SOURCE ${sources} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

  foreach(folder IN LISTS own_folders)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# cuBLAS, cuSOLVER and cuSPARSE are loaded when they are asked for, so SOURCE needs only their headers.
function(cleave_use_cuda_libraries source)
  if(CLEAVE_HAS_CUDA AND TARGET CUDA::cublas AND TARGET CUDA::cusolver AND TARGET CUDA::cusparse)
    set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS CLEAVE_HAS_CUDA_LIBRARIES)
  endif()
endfunction()
