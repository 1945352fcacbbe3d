cleave_library(results cleave_model cleave_outputs)
target_compile_definitions(cleave_results PRIVATE CLEAVE_VERSION="${PROJECT_VERSION}")
