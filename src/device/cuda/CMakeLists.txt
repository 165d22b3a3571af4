# The back end's sources. The emulation compiles the same list.
set(host_sources
    cuda_backend.cpp
    cuda_device.cpp
    errors.cpp
    gl_interop.cpp
    path_memory.cpp
    resources.cpp
    scene_memory.cpp
    scheduler.cpp
    stage_timer.cpp
    transfer.cpp
    tunables.cpp)
list(TRANSFORM host_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(kernel_sources learn.cu light.cu schedule.cu shade.cu trace.cu weigh.cu)
list(TRANSFORM kernel_sources PREPEND ${PROJECT_SOURCE_DIR}/kernels/cuda/)
set_property(GLOBAL PROPERTY GLINT_CUDA_HOST_SOURCES ${host_sources})
set_property(GLOBAL PROPERTY GLINT_CUDA_KERNEL_SOURCES ${kernel_sources})

if(NOT GLINT_HAS_CUDA)
    glint_library(cuda SOURCES no_cuda.cpp LINKS glint_device)
    target_compile_definitions(glint_cuda PRIVATE GLINT_NO_CUDA_REASON="${GLINT_NO_CUDA_REASON}")
    return()
endif()

glint_library(cuda SOURCES ${host_sources} ${kernel_sources} LINKS glint_device glint_cuda_options fmt::fmt)
target_include_directories(glint_cuda PRIVATE gl_types)

# ptxas reports on each kernel as it compiles it. The launcher keeps that beside the object file, for the budget test.
target_compile_options(glint_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=-v>)
set_source_files_properties(${PROJECT_SOURCE_DIR}/kernels/cuda/shade.cu ${PROJECT_SOURCE_DIR}/kernels/cuda/trace.cu
    ${PROJECT_SOURCE_DIR}/kernels/cuda/light.cu ${PROJECT_SOURCE_DIR}/kernels/cuda/weigh.cu
    PROPERTIES COMPILE_OPTIONS -Xptxas=--warn-on-double-precision-use)
set(launcher ${PROJECT_SOURCE_DIR}/cmake/keep-ptxas-report ${CMAKE_CUDA_COMPILER_LAUNCHER})
set_target_properties(glint_cuda PROPERTIES CUDA_COMPILER_LAUNCHER "${launcher}")
