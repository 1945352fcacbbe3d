cleave_library(structure_results cleave_solvers cleave_outputs)
# Optimizing JSON's templates takes longer than it saves.
target_compile_options(cleave_structure_results PRIVATE -O1)

read_report_assets(report_page page.html)
read_report_assets(report_script viewer.js page.js)
configure_file(report/assets.hpp.in structure_report_assets.hpp @ONLY)
target_include_directories(cleave_structure_results PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
