cleave_tests(library cleave::cleave)

# The install test builds the example as a project of its own. This holds it to our warnings and lint as well.
add_library(example_sources OBJECT ${PROJECT_SOURCE_DIR}/examples/strain_rate_sweep/main.cpp)
target_link_libraries(example_sources PRIVATE cleave::cleave)
