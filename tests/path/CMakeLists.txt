glint_test(path
    SOURCES compile_test.cpp contact_test.cpp far_lamps_test.cpp ground_truth_test.cpp shells_test.cpp surfaces_test.cpp
            transport_test.cpp
    LINKS glint_cpu)
