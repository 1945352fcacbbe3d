find_package(Boost CONFIG REQUIRED)

cleave_library(structure_model cleave_model)
target_link_libraries(cleave_structure_model PRIVATE Boost::headers)
# Boost 1.74's own headers include ones that it has deprecated.
target_compile_definitions(cleave_structure_model PRIVATE BOOST_ALLOW_DEPRECATED_HEADERS)
# The solvers do the heavy work.
target_compile_options(cleave_structure_model PRIVATE -O1)
