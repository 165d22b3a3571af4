# The library's interface, include/glint. As with the program, the CUDA back end is linked last.
glint_library(api
    SOURCES arrays.cpp diff.cpp document.cpp document_bytes.cpp document_edits.cpp engines.cpp entry_keys.cpp
        file_cache.cpp frame.cpp messages.cpp queries.cpp render.cpp scene.cpp scene_text.cpp sources.cpp value.cpp
    LINKS glint_probe glint_regression glint_task)

# libglint.so holds the command line too, so that an installed copy or a wheel holds each kernel once.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(glint-shared SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
add_library(glint::glint ALIAS glint-shared)
target_link_libraries(glint-shared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,glint_api,glint_cuda> glint_cli)
target_link_options(glint-shared PRIVATE LINKER:--undefined=glint_run_program
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_features(glint-shared INTERFACE cxx_std_20)
target_include_directories(glint-shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(glint-shared PROPERTIES OUTPUT_NAME glint EXPORT_NAME glint
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# The command as it is installed. `build/glint` is the same program in one file.
add_executable(glint-command ../cli/main.cpp)
target_link_libraries(glint-command PRIVATE glint-shared)
set_target_properties(glint-command PROPERTIES OUTPUT_NAME glint RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
