glint_test(staging
    SOURCES extent_test.cpp first_picture_test.cpp nodes_test.cpp stage_test.cpp
    LINKS glint_staging glint_cuda_emulated)
