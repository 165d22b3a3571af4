glint_test(kernels
    SOURCES chi_square.cpp elementary_test.cpp lights_test.cpp lobes_test.cpp portals_test.cpp sampling_test.cpp
        soft_double_test.cpp
    LINKS glint_cpu)
