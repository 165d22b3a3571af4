find_package(benchmark REQUIRED)

add_executable(glint-bench micro.cpp workload.cpp)
target_include_directories(glint-bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(glint-bench PRIVATE -fopenmp-simd)
target_link_libraries(glint-bench PRIVATE glint_task glint_cuda benchmark::benchmark)
set_target_properties(glint-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(GLINT_VIEWER)
    add_executable(glint-viewer-bench viewer.cpp viewer_orbit.cpp)
    target_link_libraries(glint-viewer-bench PRIVATE glint_viewer glint_cuda)
    set_target_properties(glint-viewer-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
