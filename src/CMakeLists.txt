# Each needs only those above it.
add_subdirectory(input)
add_subdirectory(model)
add_subdirectory(solvers)
add_subdirectory(results)
add_subdirectory(run)
add_subdirectory(bench)
add_subdirectory(cli)
add_subdirectory(library)
