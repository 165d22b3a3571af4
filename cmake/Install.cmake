# What `cmake --install` places, and the packages of `cpack`.
include(GNUInstallDirs)
# The program finds its module, its helper and a tarball's libraries here, wherever the whole is moved.
set(private_libraries lib/glint)
set(share ${CMAKE_INSTALL_DATADIR})
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

# CMake would otherwise pad the built program's search path with empty entries, which mean the working folder.
set_target_properties(glint glint-command glint-shared PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(glint PROPERTIES INSTALL_RPATH $ORIGIN/../${private_libraries})
set_target_properties(glint-command PROPERTIES INSTALL_RPATH $ORIGIN/../lib EXPORT_NAME command)
set_target_properties(glint-shared PROPERTIES INSTALL_RPATH $ORIGIN/glint)
foreach(target IN ITEMS glint glint-command glint-shared)
    # The older kind of search path also serves the libraries' own libraries.
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()
install(TARGETS glint-command glint-shared EXPORT glint RUNTIME DESTINATION bin LIBRARY DESTINATION lib
    INCLUDES DESTINATION include)
set_target_properties(glint-assimp PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH $ORIGIN
    EXPORT_NAME assimp-helper)
target_link_options(glint-assimp PRIVATE LINKER:--disable-new-dtags)
install(TARGETS glint-assimp EXPORT glint DESTINATION ${private_libraries})
install(DIRECTORY include/glint DESTINATION include)

# For find_package(glint), of an installed copy or of the build folder.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/glint-config-version.cmake COMPATIBILITY SameMinorVersion)
export(EXPORT glint NAMESPACE glint:: FILE ${PROJECT_BINARY_DIR}/glint-config.cmake)
install(EXPORT glint NAMESPACE glint:: FILE glint-targets.cmake DESTINATION lib/cmake/glint)
install(FILES packaging/glint-config.cmake ${PROJECT_BINARY_DIR}/glint-config-version.cmake DESTINATION lib/cmake/glint)

foreach(module IN ITEMS glint-mpi glint-ocio)
    if(TARGET ${module})
        install(TARGETS ${module} DESTINATION ${private_libraries})
    endif()
endforeach()
install(PROGRAMS scripts/install-denoiser DESTINATION bin RENAME glint-install-denoiser)
include(${CMAKE_CURRENT_LIST_DIR}/UsdHelper.cmake)
glint_install_usd_script(bin share)

# glint_install_output(FILE DESTINATION ARGUMENT...) installs what the program prints.
function(glint_install_output file destination)
    install(CODE "execute_process(COMMAND \"$<TARGET_FILE:glint>\" ${ARGN}
        OUTPUT_FILE \"${PROJECT_BINARY_DIR}/printed/${file}\" COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${PROJECT_BINARY_DIR}/printed/${file} DESTINATION ${destination})
endfunction()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/printed)
glint_install_output(glint.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
glint_install_output(glint ${share}/bash-completion/completions "completion bash")
glint_install_output(_glint ${share}/zsh/vendor-completions "completion zsh")
glint_install_output(glint.fish ${share}/fish/vendor_completions.d "completion fish")

install(DIRECTORY assets/cornell-box assets/still-life DESTINATION ${share}/glint/assets
    PATTERN *.py EXCLUDE PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md LICENSE NOTICES.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
if(GLINT_VIEWER)
    install(FILES packaging/glint.desktop DESTINATION ${share}/applications)
    install(FILES packaging/glint.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Licenses.cmake)
glint_install_licenses(${CMAKE_INSTALL_DOCDIR}/licenses)

# For a tarball and a wheel, which carry libtiff.
add_library(glint-no-jbig SHARED packaging/no_jbig.c)
set_target_properties(glint-no-jbig PROPERTIES OUTPUT_NAME jbig SOVERSION 0 C_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/no-jbig)
add_dependencies(glint-command glint-no-jbig)

# Only the tarball carries libraries: all but the C and C++ runtimes, which must be the machine's own.
find_library(GLINT_LIBTIFF libtiff.so.6)
install(TARGETS glint-no-jbig LIBRARY DESTINATION ${private_libraries} COMPONENT libraries NAMELINK_SKIP EXCLUDE_FROM_ALL)
install(CODE "
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES \"$<TARGET_FILE:glint>\" \"$<TARGET_FILE:glint-assimp>\"
        MODULES \"${GLINT_LIBTIFF}\" RESOLVED_DEPENDENCIES_VAR libraries
        PRE_EXCLUDE_REGEXES \"^ld-linux\" \"^lib(c|m|dl|rt|pthread|gcc_s|stdc[+][+]|jbig)[.]so\")
    file(INSTALL \${libraries} \"${GLINT_LIBTIFF}\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${private_libraries}\" FOLLOW_SYMLINK_CHAIN)
    # A library that is opened at run time inherits no search path.
    execute_process(COMMAND patchelf --force-rpath --set-rpath \$ORIGIN
        \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${private_libraries}/libtiff.so.6\" COMMAND_ERROR_IS_FATAL ANY)"
    COMPONENT libraries EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The glint authors")
set(CPACK_PACKAGE_DESCRIPTION "glint renders OBJ, PLY, STL, glTF, FBX, Collada, USD, Mitsuba and pbrt scenes
on a GPU or on the CPU, in a desktop viewer or in batches,
and tests images for changes.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME glint-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/packaging/generators.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_GLINT_HAS_CUDA ${GLINT_HAS_CUDA})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin, ocl-icd-libopencl1")
# Opened at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libtiff6)
if(GLINT_VIEWER)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libglfw3 | libglfw3-wayland, libgl1")
    string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", zenity | kdialog")
endif()
include(CPack)
