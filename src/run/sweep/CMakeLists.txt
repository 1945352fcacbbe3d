cleave_library(sweep cleave_analyses)
target_compile_definitions(cleave_sweep PRIVATE CLEAVE_VERSION="${PROJECT_VERSION}")
# Nothing here is hot.
target_compile_options(cleave_sweep PRIVATE -O1)

read_report_assets(report_page page.html)
read_report_assets(report_script page.js)
configure_file(report/assets.hpp.in sweep_report_assets.hpp @ONLY)
target_include_directories(cleave_sweep PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
