cleave_library(run cleave_results cleave_solvers Threads::Threads)
