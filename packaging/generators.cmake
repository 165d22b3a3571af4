# cpack reads this once for each kind of package.
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
set(CPACK_INSTALL_CMAKE_PROJECTS ${build} glint program /)
if(CPACK_GENERATOR STREQUAL TGZ)
    list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build} glint libraries /)
endif()

# A package goes to machines with other cards. `cpack -D CPACK_GLINT_AS_BUILT=ON` takes the program as it is.
if(CPACK_GLINT_HAS_CUDA AND NOT CPACK_GLINT_AS_BUILT)
    execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../scripts/build --build-dir ${build} --all-cards glint glint-command
        COMMAND_ERROR_IS_FATAL ANY)
endif()
