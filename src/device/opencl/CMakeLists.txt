if(NOT GLINT_HAS_OPENCL)
    glint_library(opencl SOURCES no_opencl.cpp LINKS glint_device)
    target_compile_definitions(glint_opencl PRIVATE GLINT_NO_OPENCL_REASON="${GLINT_NO_OPENCL_REASON}")
    return()
endif()

get_property(kernel_sources GLOBAL PROPERTY GLINT_KERNEL_SOURCES)
set(own ${PROJECT_SOURCE_DIR}/kernels/gpu/opencl)
set(script ${PROJECT_SOURCE_DIR}/cmake/make_spirv.py)
set(folder ${PROJECT_BINARY_DIR}/spirv)
file(MAKE_DIRECTORY ${folder})
foreach(source IN LISTS kernel_sources ITEMS ${own}/self_test.cu)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(STRINGS ${source} kernels REGEX "^GLINT_ENTRY")
    list(TRANSFORM kernels REPLACE "^GLINT_ENTRY\\(([A-Za-z]+),.*" "\\1")
    # Only nvcc is told how many registers to use.
    list(FILTER kernels EXCLUDE REGEX "^Tight")
    list(TRANSFORM kernels REPLACE ".+" "${folder}/\\0.single.z;${folder}/\\0.groups.z" OUTPUT_VARIABLE outputs)
    cmake_path(GET source STEM stem)
    add_custom_command(OUTPUT ${outputs}
        COMMAND ${GLINT_PYTHON} ${script} --clang ${GLINT_SPIRV_CLANG} --validator ${GLINT_SPIRV_VAL}
            $<$<BOOL:${GLINT_WERROR}>:--werror> --output ${folder} ${source} ${kernels}
        DEPENDS ${source} ${script} ${own}/support.cpp ${own}/exact.h
        DEPFILE ${folder}/${stem}.d
        COMMENT "Compiling ${stem}.cu to SPIR-V" COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND modules ${outputs})
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
glint_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp glint::opencl ${modules})
glint_library(opencl
    SOURCES addresses.cpp api.cpp cards.cpp commands.cpp modules.cpp opencl_backend.cpp opencl_queue.cpp program_cache.cpp
        programs.cpp ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
    LINKS glint_gpu ZLIB::ZLIB)
target_include_directories(glint_opencl SYSTEM PUBLIC ${GLINT_OPENCL_HEADERS})

# Intel's GPU compiler, versions 1.0.12504 and 2.40, crashes on the shading kernels if it may split what it spills.
set(intel_options "-igc_opts 'VISAOptions=-nosplitonspill'")
target_compile_definitions(glint_opencl PRIVATE GLINT_INTEL_OPTIONS="${intel_options}")
file(CONFIGURE OUTPUT ${folder}/intel-options CONTENT "${intel_options}") # For scripts/check-intel-compiler.
