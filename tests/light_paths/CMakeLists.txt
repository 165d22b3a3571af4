glint_test(light_paths
    SOURCES ../kernels/chi_square.cpp agreement_test.cpp aim_test.cpp glass_test.cpp planner_test.cpp
    LINKS glint_cpu)
