# Boost's own package file: CMake 3.30 dropped its module.
find_package(Boost CONFIG REQUIRED COMPONENTS program_options)

# Everything but main(), so that tests can reach the parts that need no process.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(cleave_cli STATIC ${sources})
target_include_directories(cleave_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(cleave_cli PUBLIC cleave_sweep cleave_ranks cleave_bench_figures PRIVATE Boost::program_options nlohmann_json::nlohmann_json)
target_compile_definitions(cleave_cli PRIVATE CLEAVE_PROGRAM_VERSION="${PROJECT_VERSION}")
set_target_properties(cleave_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Nothing here is hot, and optimizing Boost and JSON templates takes longer than compiling them.
target_compile_options(cleave_cli PRIVATE -O1)

add_executable(cleave main.cpp)
target_link_libraries(cleave PRIVATE cleave_cli)
set_target_properties(cleave PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
