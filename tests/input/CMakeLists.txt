cleave_tests(input cleave_model)
