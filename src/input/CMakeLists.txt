find_package(tomlplusplus REQUIRED)
find_package(muparser REQUIRED)

cleave_library(input cleave_meshes)
target_link_libraries(cleave_input PRIVATE tomlplusplus::tomlplusplus muparser::muparser)

# The program carries everything in cases/, so that it needs no data folder once installed.
set(cases_folder ${PROJECT_SOURCE_DIR}/cases)
file(GLOB_RECURSE case_files CONFIGURE_DEPENDS ${cases_folder}/*)
list(FILTER case_files EXCLUDE REGEX "/cases/results/|/\\.[^/]*$|~$")
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${cases_folder} "-DFILES=${case_files}" -DOUTPUT=embedded_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_files.cmake
  DEPENDS ${case_files} embed_files.cmake
  COMMENT "Embedding the built-in cases"
  VERBATIM)
target_sources(cleave_input PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
