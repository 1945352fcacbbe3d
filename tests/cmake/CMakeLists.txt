add_test(NAME SetUp.BuildsMachineCodeForTheCardsThatArePresentOrForAll
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/gpu_architectures_test.sh ${CMAKE_COMMAND})
