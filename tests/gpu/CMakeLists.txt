# These know only the seam, so they are compiled once and linked with the emulation and with the real back ends.
add_library(glint_gpu_cases OBJECT device_test.cpp learning_test.cpp light_paths_test.cpp)
glint_library(gpu_fixtures SOURCES fixtures.cpp LINKS glint_cpu glint_opencl glint_test_support)
target_link_libraries(glint_gpu_cases PUBLIC glint_gpu_fixtures)
target_compile_options(glint_gpu_cases PRIVATE $<$<CONFIG:Release>:-O1>)

# Without a card these skip. tests/opencl runs them on PoCL.
glint_test(gpu SOURCES $<TARGET_OBJECTS:glint_gpu_cases> LINKS glint_gpu_fixtures glint_cuda)
set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION "no usable GPU")
if(GLINT_HAS_CUDA)
    target_sources(gpu-tests PRIVATE ../cuda/intrinsics_test.cu)
endif()
if(TARGET glint_interop_cases)
    target_link_libraries(gpu-tests PRIVATE glint_interop_cases)
endif()

if(GLINT_SANITIZE)
    glint_skipped_test(gpu-check-rehearsal "its steps have time limits")
else()
    glint_python_test(gpu-check-rehearsal gpu_check_test.py)
    set_tests_properties(gpu-check-rehearsal PROPERTIES ENVIRONMENT GLINT_BINARY_DIR=${PROJECT_BINARY_DIR})
endif()
