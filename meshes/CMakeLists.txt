include(GNUInstallDirs)

set(vtk_modules CommonCore CommonDataModel IOLegacy IOXML)
find_package(VTK REQUIRED COMPONENTS ${vtk_modules})
list(TRANSFORM vtk_modules PREPEND VTK::)

# Gmsh is loaded when a file needs it: linking it would add ninety libraries to every start of the program.
if(SKBUILD)
  # A wheel uses Gmsh's own wheel, whose library the package finds as it is imported.
  execute_process(COMMAND ${Python_EXECUTABLE} -c [[
from importlib import metadata
print(*(file.locate().resolve().parent for file in metadata.files("gmsh") if file.name == "gmshc.h"), end="")]]
                  OUTPUT_VARIABLE GMSH_INCLUDE_DIR COMMAND_ERROR_IS_FATAL ANY)
else()
  find_path(GMSH_INCLUDE_DIR gmshc.h REQUIRED)
  find_library(GMSH_LIBRARY gmsh REQUIRED)
  cmake_path(GET GMSH_LIBRARY PARENT_PATH gmsh_library_folder)
endif()

cleave_library(mesh_code cleave_topology)
target_link_libraries(cleave_mesh_code PRIVATE ${vtk_modules} Boost::headers)
target_include_directories(cleave_mesh_code SYSTEM PRIVATE ${GMSH_INCLUDE_DIR})
target_compile_definitions(cleave_mesh_code PRIVATE
  CLEAVE_GMSH_FOLDER="${gmsh_library_folder}"
  CLEAVE_BUILD_FOLDER="${CMAKE_BINARY_DIR}"
  CLEAVE_READER_AS_BUILT="${PROJECT_BINARY_DIR}/cleave-mesh-reader"
  CLEAVE_READER_VERSION="${PROJECT_VERSION}")
# Likewise VTK's Exodus library, which would add thirty. A VTK may be built without it.
if(TARGET VTK::exodusII AND SKBUILD)
  # A wheel bundles only what is linked, and under other names. So the reader links it, and finds it by an empty name.
  set_property(SOURCE exodus/database.cpp PROPERTY COMPILE_DEFINITIONS CLEAVE_EXODUS_LIBRARY="" CLEAVE_EXODUS_FOLDER="")
  target_link_libraries(cleave_mesh_reader PRIVATE -Wl,--no-as-needed $<TARGET_FILE:VTK::exodusII> -Wl,--as-needed)
elseif(TARGET VTK::exodusII)
  set_property(SOURCE exodus/database.cpp PROPERTY COMPILE_DEFINITIONS
    CLEAVE_EXODUS_LIBRARY="$<TARGET_SONAME_FILE_NAME:VTK::exodusII>"
    CLEAVE_EXODUS_FOLDER="$<TARGET_FILE_DIR:VTK::exodusII>")
endif()
# Large batches: the files are short, so most of their time goes into the same headers and templates.
set_target_properties(cleave_mesh_code PROPERTIES UNITY_BUILD_BATCH_SIZE 28)

# What others link, so that the program which the code starts is built with them.
add_library(cleave_meshes INTERFACE)
target_link_libraries(cleave_meshes INTERFACE cleave_mesh_code)
add_dependencies(cleave_meshes cleave_mesh_reader)
