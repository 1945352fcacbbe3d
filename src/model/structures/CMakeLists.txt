cleave_library(structure_model cleave_model)
target_link_libraries(cleave_structure_model PRIVATE Boost::headers)
# The solvers do the heavy work.
target_compile_options(cleave_structure_model PRIVATE -O1)
