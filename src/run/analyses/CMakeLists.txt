cleave_library(analyses cleave_run cleave_structure_results)
# Nothing here is hot.
target_compile_options(cleave_analyses PRIVATE -O1)
