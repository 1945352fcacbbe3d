cleave_library(ranks cleave_run)
