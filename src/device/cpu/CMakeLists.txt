find_package(embree 4 QUIET)
if(NOT embree_FOUND)
    find_package(embree 3 REQUIRED)
endif()

set(lane_sources lanes/vector_light_stages.cpp lanes/vector_stages.cpp small_scene_tracer.cpp)
glint_library(cpu
    SOURCES cpu_device.cpp embree_tracer.cpp glint_tracer.cpp interleaved_traversal.cpp path_batch.cpp plain_stages.cpp
            plain_light_stages.cpp ${lane_sources}
    LINKS glint_device)
target_compile_options(glint_cpu PRIVATE -fopenmp-simd)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    # For the vectorizer: a tuning that allows gathers, branches left simple, and every struct taken apart.
    set(vectorizer_flags -mtune=sapphirerapids -mprefer-vector-width=512 -fno-jump-tables -fno-bit-tests
        -fno-tree-switch-conversion -fno-tree-pre -fstack-reuse=none
        --param=sra-max-scalarization-size-Ospeed=512 --param=sra-max-propagations=256)
    set_source_files_properties(${lane_sources} PROPERTIES COMPILE_OPTIONS "${vectorizer_flags}")
else()
    target_compile_options(glint_cpu PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
endif()
target_link_libraries(glint_cpu PRIVATE embree)
target_compile_definitions(glint_cpu PRIVATE GLINT_EMBREE_MAJOR=${EMBREE_VERSION_MAJOR})
if(GLINT_SANITIZE MATCHES undefined)
    # Idle lanes convert whatever they hold. The emulated GPU runs the same functions with this check.
    set_property(SOURCE ${lane_sources} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=float-cast-overflow)
    # Clang flattens only direct calls, and the linker would give the others another file's copy, which has the check.
    set_property(SOURCE ${lane_sources} APPEND PROPERTY COMPILE_DEFINITIONS
        "$<$<CXX_COMPILER_ID:Clang>:GLINT_HD=inline __attribute__((internal_linkage))>")
endif()
