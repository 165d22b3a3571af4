# glint_embed(OUTPUT NAMESPACE FILE...) writes a source file in which the assembler includes each file as it is, and
# NAMESPACE::embedded_files() lists them.
function(glint_embed output namespace)
    foreach(path IN LISTS ARGN)
        cmake_path(GET path FILENAME name)
        string(MAKE_C_IDENTIFIER "glint_embedded_${name}" symbol)
        string(APPEND definitions "GLINT_EMBED(${symbol}, \"${path}\")\n")
        string(APPEND entries "        {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    endforeach()
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.cpp.in ${output} @ONLY)
    set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${ARGN}")
endfunction()
