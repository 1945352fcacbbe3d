add_executable(cleave_mesh_reader main.cpp)
target_link_libraries(cleave_mesh_reader PRIVATE cleave_mesh_code)
set_target_properties(cleave_mesh_reader PROPERTIES
  OUTPUT_NAME cleave-mesh-reader
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS cleave_mesh_reader DESTINATION ${CMAKE_INSTALL_LIBDIR}/cleave)
