# tests/python tests most of the library, through the wheel. These run it on the emulated GPU, and under the sanitizers.
glint_test(api SOURCES api_test.cpp LINKS glint_api $<LINK_LIBRARY:WHOLE_ARCHIVE,glint_cuda_emulated>)

# So that the linters and the warnings reach it. tests/install builds it as a user would.
add_library(glint_example OBJECT ${PROJECT_SOURCE_DIR}/examples/cpp/boxes.cpp)
target_link_libraries(glint_example PRIVATE glint_options)
