# What `cmake --install` and `cpack` deliver: the program, libcleave with its one header, and the manual.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Libraries from outside the system's folders, such as a conda environment's, must still be found once installed.
set_target_properties(cleave cleave_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS cleave)
install(TARGETS cleave_shared EXPORT cleave INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/library/include/ TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cleave)
install(EXPORT cleave NAMESPACE cleave:: FILE cleave-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(cleave-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/cleave-config-version.cmake DESTINATION ${package_folder})

install(FILES README.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC)
file(GLOB paraview_scripts CONFIGURE_DEPENDS tools/*paraview*.py)
install(PROGRAMS ${paraview_scripts} DESTINATION ${CMAKE_INSTALL_DATADIR}/cleave)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "the cleave authors")
  set(CPACK_PACKAGE_DESCRIPTION "Simulates cracks that branch and break plane bodies into fragments.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "paraview, libopenblas0 | liblapack3")
  set(CPACK_CLEAVE_GMSH_LIBRARY ${GMSH_LIBRARY})
  set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/deb_dependencies.cmake)
  include(CPack)
endif()
