cleave_tests(validation cleave_run)
