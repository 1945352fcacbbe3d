# cleave._core, the compiled part of the Python package.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# With nanobind's back end in a package of its own, one wheel serves every Python from 3.10 on.
nanobind_add_module(cleave_python BACKEND_MODULE nanobind_backend BACKEND_PYPI nanobind_backend NB_DOMAIN cleave
                    NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(cleave_python PRIVATE cleave_cli)
target_compile_definitions(cleave_python PRIVATE CLEAVE_PACKAGE_VERSION="${PROJECT_VERSION}")
target_compile_options(cleave_python PRIVATE -O1)  # nothing here is hot
# So that nothing of ours meets its namesake in another package, such as PyVista's VTK.
target_link_options(cleave_python PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set(package ${PROJECT_BINARY_DIR}/python/cleave)
set_target_properties(cleave_python PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY ${package}
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0
  INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  install(TARGETS cleave_python cleave_mesh_reader DESTINATION cleave COMPONENT python)
else()
  # The build's own python/ folder can be imported from.
  file(GLOB parts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cleave CONFIGURE_DEPENDS cleave/*)
  list(REMOVE_ITEM parts __pycache__)
  file(MAKE_DIRECTORY ${package})
  foreach(part IN LISTS parts)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cleave/${part} ${package}/${part} SYMBOLIC)
  endforeach()
endif()
