find_package(OpenGL QUIET COMPONENTS OpenGL EGL)

# These know only the seam, so they are compiled once and linked with the emulation and with the real back end.
add_library(glint_cuda_cases OBJECT device_test.cpp fixtures.cpp learning_test.cpp light_paths_test.cpp)
target_link_libraries(glint_cuda_cases PUBLIC glint_cpu glint_test_support)
target_compile_options(glint_cuda_cases PRIVATE $<$<CONFIG:Release>:-O1>)

file(CONFIGURE OUTPUT emulated_intrinsics_test.cpp CONTENT "#include \"cuda/intrinsics_test.cu\"  // NOLINT\n")
glint_test(cuda
    SOURCES emulated_test.cpp ${CMAKE_CURRENT_BINARY_DIR}/emulated_intrinsics_test.cpp
    LINKS glint_cuda_cases glint_cuda_emulated)
if(GLINT_SANITIZE)
    # This takes any mapped address for a pointer, and a sanitizer maps terabytes.
    set_tests_properties(cuda PROPERTIES ENVIRONMENT GTEST_FILTER=-SceneViews.*)
    glint_skipped_test(cuda-scene-views "a sanitizer's mappings look like pointers")
endif()

if(TARGET OpenGL::EGL AND TARGET OpenGL::OpenGL)
    target_sources(glint_cuda_cases PRIVATE interop_test.cpp)
    target_link_libraries(glint_cuda_cases PUBLIC OpenGL::EGL OpenGL::OpenGL)
    target_sources(cuda-tests PRIVATE emulated_interop_test.cpp)
else()
    glint_skipped_test(cuda-interop "the headers of EGL or OpenGL are not installed")
endif()

if(GLINT_HAS_CUDA)
    # Without a card these skip.
    glint_test(gpu SOURCES intrinsics_test.cu LINKS glint_cuda_cases glint_cuda)
    set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION "no usable GPU")

    add_test(NAME register-budget COMMAND_EXPAND_LISTS
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_budget.py ${CMAKE_CURRENT_SOURCE_DIR}/register-budget.txt
            ${CUDAToolkit_VERSION} "$<FILTER:$<TARGET_OBJECTS:glint_cuda>,INCLUDE,\\.cu\\.o$>")
else()
    glint_skipped_test(gpu "this build has no CUDA back end: ${GLINT_NO_CUDA_REASON}")
    glint_skipped_test(register-budget "this build has no CUDA back end")
endif()
glint_python_test(register-budget-rules budget_test.py)

glint_python_test(gpu-check-rehearsal gpu_check_test.py)
set_tests_properties(gpu-check-rehearsal PROPERTIES ENVIRONMENT GLINT_BINARY_DIR=${PROJECT_BINARY_DIR})
