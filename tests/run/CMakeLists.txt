cleave_tests(run cleave_run cleave_checking)
