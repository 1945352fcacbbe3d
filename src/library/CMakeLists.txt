# libcleave, which other programs link as cleave::cleave. It is shared and exports only <cleave/cleave.hpp>, so that
# they need none of our dependencies' headers and the rest of the code stays free to change.
add_library(cleave_shared SHARED cleave.cpp)
add_library(cleave::cleave ALIAS cleave_shared)
target_include_directories(cleave_shared PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(cleave_shared PUBLIC cxx_std_17)
target_compile_definitions(cleave_shared PRIVATE CLEAVE_LIBRARY_VERSION="${PROJECT_VERSION}")
target_link_libraries(cleave_shared PRIVATE cleave_analyses)
target_link_options(cleave_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(cleave_shared PROPERTIES
  OUTPUT_NAME cleave
  EXPORT_NAME cleave
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}  # a minor release may add members to the structs
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
