find_package(Boost CONFIG REQUIRED COMPONENTS context)

# The stand-in for the CUDA runtime.
glint_library(emulation
    SOURCES grid.cpp interop.cpp memory.cpp runtime.cpp streams.cpp
    LINKS Boost::context TBB::tbb ${CMAKE_DL_LIBS})
target_include_directories(glint_emulation PUBLIC include ${PROJECT_SOURCE_DIR}/tests)

# The CUDA back end, unchanged, built by the host compiler.
get_property(host_sources GLOBAL PROPERTY GLINT_CUDA_HOST_SOURCES)
get_property(kernel_sources GLOBAL PROPERTY GLINT_KERNEL_SOURCES)
set_source_files_properties(${kernel_sources} PROPERTIES LANGUAGE CXX)
glint_library(cuda_emulated SOURCES ${host_sources} ${kernel_sources} LINKS glint_gpu glint_emulation fmt::fmt)
target_include_directories(glint_cuda_emulated PRIVATE ${PROJECT_SOURCE_DIR}/src/device/cuda/gl_types)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(glint-emulated ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(glint-emulated PRIVATE glint_cli $<LINK_LIBRARY:WHOLE_ARCHIVE,glint_cuda_emulated>)
set_target_properties(glint-emulated PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

glint_test(emulation SOURCES strictness_test.cpp LINKS glint_emulation)
