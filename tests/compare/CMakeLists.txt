glint_test(compare SOURCES comparison_test.cpp layers_test.cpp noise_test.cpp seeds_test.cpp LINKS glint_compare)
