# Sets GLINT_HAS_CUDA, and GLINT_NO_CUDA_REASON if that is off. CMAKE_CUDA_ARCHITECTURES overrides the choice of GPUs.
include(${CMAKE_CURRENT_LIST_DIR}/CudaToolkit.cmake)

set(GLINT_HAS_CUDA OFF)
set(problem "it was configured with GLINT_CUDA off")
if(GLINT_CUDA)
    glint_find_nvcc(problem)
endif()
set(GLINT_NO_CUDA_REASON "${problem}" CACHE INTERNAL "")
if(problem)
    message(STATUS "Building without CUDA: ${problem}.")
    return()
endif()

if(GLINT_CUDA_ALL_CARDS OR NOT (CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS}))
    glint_choose_architectures("${GLINT_CUDA_ALL_CARDS}" CMAKE_CUDA_ARCHITECTURES)
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED QUIET)
set(GLINT_HAS_CUDA ON)
# CMake 3.25.1 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
message(STATUS "CUDA ${CUDAToolkit_VERSION}, for ${CMAKE_CUDA_ARCHITECTURES}")

# Which multiplications nvcc fuses depends on the code around them, so the wavefront and the fused kernel would round
# differently, and a pixel would depend on which of them met its path. Code that wants a fused one asks for it.
set(device_flags --fmad=false -Xcompiler=-ffp-contract=off --expt-relaxed-constexpr)
if(GLINT_WERROR)
    list(APPEND device_flags --Werror=all-warnings)
endif()
add_library(glint_cuda_options INTERFACE)
target_compile_options(glint_cuda_options INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${device_flags}>")
target_link_libraries(glint_cuda_options INTERFACE CUDA::cudart_static CUDA::nvtx3)
