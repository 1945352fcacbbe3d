cleave_library(topology fmt::fmt OpenMP::OpenMP_CXX)
target_link_libraries(cleave_topology PRIVATE ${CMAKE_DL_LIBS})
if(CLEAVE_HAS_CUDA)
  target_compile_definitions(cleave_topology PUBLIC CLEAVE_CUDA_LIBRARY_FOLDER="${CUDAToolkit_LIBRARY_DIR}")
endif()

# iconv is part of glibc, but a conda environment puts GNU libiconv's header in front of it.
find_library(ICONV_LIBRARY iconv)
if(ICONV_LIBRARY)
  target_link_libraries(cleave_topology PRIVATE ${ICONV_LIBRARY})
endif()
target_link_libraries(cleave_topology PRIVATE Boost::headers)
set_source_files_properties(element_search.cpp overlap.cpp solid/tet_overlap.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
