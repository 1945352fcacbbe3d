cleave_library(bench_figures cleave_bench)
# Nothing here is timed.
target_compile_options(cleave_bench_figures PRIVATE -O1)
