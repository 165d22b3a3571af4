glint_test(import
    SOURCES confinement_test.cpp doubled_faces_test.cpp obj_test.cpp ply_test.cpp scene_file_test.cpp shared_test.cpp
    LINKS glint_edit)

if(GLINT_SANITIZE)
    glint_skipped_test(limits "a sanitizer's own memory would pass the cap")
else()
    glint_python_test(limits limits_test.py)
    set_tests_properties(limits PROPERTIES ENVIRONMENT GLINT=$<TARGET_FILE:glint>)
endif()
