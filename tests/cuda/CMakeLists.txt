find_package(OpenGL QUIET COMPONENTS OpenGL EGL)

file(CONFIGURE OUTPUT emulated_intrinsics_test.cpp CONTENT "#include \"cuda/intrinsics_test.cu\"  // NOLINT\n")
glint_test(cuda
    SOURCES emulated_test.cpp ${CMAKE_CURRENT_BINARY_DIR}/emulated_intrinsics_test.cpp
    LINKS glint_gpu_cases glint_cuda_emulated)
if(GLINT_SANITIZE)
    # This takes any mapped address for a pointer, and a sanitizer maps terabytes.
    set_tests_properties(cuda PROPERTIES ENVIRONMENT GTEST_FILTER=-SceneViews.*)
    glint_skipped_test(cuda-scene-views "a sanitizer's mappings look like pointers")
endif()

if(TARGET OpenGL::EGL AND TARGET OpenGL::OpenGL)
    add_library(glint_interop_cases OBJECT interop_test.cpp)
    target_link_libraries(glint_interop_cases PUBLIC glint_gpu_fixtures OpenGL::EGL OpenGL::OpenGL)
    target_link_libraries(cuda-tests PRIVATE glint_interop_cases)
    target_sources(cuda-tests PRIVATE emulated_interop_test.cpp)
else()
    glint_skipped_test(cuda-interop "the headers of EGL or OpenGL are not installed")
endif()

if(GLINT_HAS_CUDA)
    add_test(NAME register-budget COMMAND_EXPAND_LISTS
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_budget.py ${CMAKE_CURRENT_SOURCE_DIR}/register-budget.txt
            ${CUDAToolkit_VERSION} "$<FILTER:$<TARGET_OBJECTS:glint_cuda>,INCLUDE,\\.cu\\.o$>")
else()
    glint_skipped_test(register-budget "this build has no CUDA back end")
endif()
glint_python_test(register-budget-rules budget_test.py)
