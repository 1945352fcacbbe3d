cleave_tests(cli cleave_cli nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE CLEAVE_PROGRAM="$<TARGET_FILE:cleave>"
                                             CLEAVE_EXPECTED_VERSION="${PROJECT_VERSION}")
add_dependencies(cli_tests cleave)

add_test(NAME Install.TheProgramAndTheExampleWorkAwayFromTheSources
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
                 ${CMAKE_GENERATOR} ${CMAKE_CXX_COMPILER})
add_test(NAME SetUp.InstallsOnlyWhatIsMissingAndOnlyWhereItMay
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/dependencies_test.sh)
set_tests_properties(Install.TheProgramAndTheExampleWorkAwayFromTheSources
                     PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
