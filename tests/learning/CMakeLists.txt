glint_test(learning
    SOURCES ../kernels/chi_square.cpp bias_test.cpp fit_test.cpp guide_test.cpp learner_test.cpp render_test.cpp
    LINKS glint_cpu)
