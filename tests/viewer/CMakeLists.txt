if(NOT GLINT_VIEWER)
    add_test(NAME viewer-absent COMMAND glint view)
    set_tests_properties(viewer-absent PROPERTIES PASS_REGULAR_EXPRESSION "this build has no viewer.*glint render")
    return()
endif()

find_package(OpenGL REQUIRED COMPONENTS EGL)

glint_test(viewer
    SOURCES gl_context.cpp history_test.cpp manipulation_test.cpp material_library_test.cpp model_test.cpp
        outline_test.cpp preview_test.cpp recovery_test.cpp saving_test.cpp session_test.cpp shader_test.cpp
        studio_test.cpp system_dialog_test.cpp thumbnails_test.cpp
    LINKS glint_viewer glint_cuda_emulated OpenGL::EGL)

glint_python_test(viewer-window window_test.py)
glint_python_test(viewer-job job_test.py)
# Mesa leaks in drivers that it has unloaded, which no suppression can name.
set_tests_properties(viewer-window viewer-job PROPERTIES
    ENVIRONMENT "GLINT_BINARY_DIR=${PROJECT_BINARY_DIR};ASAN_OPTIONS=detect_leaks=0")
