# The back end's sources. The emulation compiles the same list.
set(host_sources cuda_backend.cpp cuda_queue.cpp errors.cpp gl_interop.cpp resources.cpp transfer.cpp)
list(TRANSFORM host_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
get_property(kernel_sources GLOBAL PROPERTY GLINT_KERNEL_SOURCES)
set_property(GLOBAL PROPERTY GLINT_CUDA_HOST_SOURCES ${host_sources})

if(NOT GLINT_HAS_CUDA)
    glint_library(cuda SOURCES no_cuda.cpp LINKS glint_device)
    target_compile_definitions(glint_cuda PRIVATE GLINT_NO_CUDA_REASON="${GLINT_NO_CUDA_REASON}")
    return()
endif()

glint_library(cuda SOURCES ${host_sources} ${kernel_sources} LINKS glint_gpu glint_cuda_options fmt::fmt)
target_include_directories(glint_cuda PRIVATE gl_types)

# ptxas reports on each kernel as it compiles it. The launcher keeps that beside the object file, for the budget test.
target_compile_options(glint_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=-v>)
set_source_files_properties(${PROJECT_SOURCE_DIR}/kernels/gpu/shade.cu ${PROJECT_SOURCE_DIR}/kernels/gpu/trace.cu
    ${PROJECT_SOURCE_DIR}/kernels/gpu/light.cu ${PROJECT_SOURCE_DIR}/kernels/gpu/weigh.cu
    PROPERTIES COMPILE_OPTIONS -Xptxas=--warn-on-double-precision-use)
set(launcher ${PROJECT_SOURCE_DIR}/cmake/keep-ptxas-report ${CMAKE_CUDA_COMPILER_LAUNCHER})
set_target_properties(glint_cuda PROPERTIES CUDA_COMPILER_LAUNCHER "${launcher}")
