if(NOT CLEAVE_HAS_MPI)
  return()
endif()
find_package(MPI REQUIRED COMPONENTS C)
# Two cores must serve seven ranks, and a container's only user may be root. Only Open MPI reads these.
set(settings OMP_WAIT_POLICY=passive OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1)

# Every rank runs these.
add_executable(ranks_tests balance_test.cpp same_bits_test.cpp)
target_link_libraries(ranks_tests PRIVATE GTest::gmock cleave_ranks cleave_checking)
target_compile_options(ranks_tests PRIVATE -O0)
foreach(ranks 2 3 7)
  add_test(NAME Ranks.HaveTheBitsOfOne/${ranks}
           COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:ranks_tests> --gtest_filter=-Cuda*)
  set_tests_properties(Ranks.HaveTheBitsOfOne/${ranks} PROPERTIES ENVIRONMENT "${settings}" TIMEOUT 900 RUN_SERIAL ON)
endforeach()
add_test(NAME CudaRanks.HaveTheBitsOfOne
         COMMAND ${MPIEXEC_EXECUTABLE} -n 3 $<TARGET_FILE:ranks_tests> --gtest_filter=Cuda*)
set_tests_properties(CudaRanks.HaveTheBitsOfOne PROPERTIES ENVIRONMENT "${settings}" TIMEOUT 900
                     SKIP_REGULAR_EXPRESSION "SKIPPED")

add_executable(mpirun_tests mpirun_test.cpp ../cli/program.cpp)
target_link_libraries(mpirun_tests PRIVATE GTest::gmock GTest::gtest_main cleave_topology nlohmann_json::nlohmann_json)
target_compile_definitions(mpirun_tests PRIVATE CLEAVE_PROGRAM="$<TARGET_FILE:cleave>" CLEAVE_MPIRUN="${MPIEXEC_EXECUTABLE}")
set_target_properties(mpirun_tests PROPERTIES UNITY_BUILD ON COMPILE_OPTIONS -O0)
add_dependencies(mpirun_tests cleave)
add_test(NAME Ranks.UnderMpirun COMMAND mpirun_tests)
set_tests_properties(Ranks.UnderMpirun PROPERTIES ENVIRONMENT "${settings}" TIMEOUT 900 RUN_SERIAL ON)
