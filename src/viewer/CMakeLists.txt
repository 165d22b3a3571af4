if(NOT GLINT_VIEWER)
    glint_library(viewer SOURCES no_viewer.cpp LINKS glint_task)
    return()
endif()

function(require_for_viewer found package)
    if(NOT found)
        message(FATAL_ERROR "The viewer needs the package ${package}. Run scripts/setup, or configure with -DGLINT_VIEWER=OFF.")
    endif()
endfunction()

# Only GLFW's header is needed: the library is opened at run time.
find_path(GLFW_INCLUDE_DIR GLFW/glfw3.h)
require_for_viewer("${GLFW_INCLUDE_DIR}" libglfw3-dev)
pkg_check_modules(imgui IMPORTED_TARGET GLOBAL imgui>=1.86)
require_for_viewer("${imgui_FOUND}" libimgui-dev)
find_program(GLAD glad)
require_for_viewer("${GLAD}" python3-glad)
find_path(ROBOTO_DIR Roboto-Medium.ttf PATHS /usr/share/fonts
    PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF google-roboto TTF)
require_for_viewer("${ROBOTO_DIR}" fonts-roboto-unhinted)
find_path(ICON_FONT_DIR fontawesome-webfont.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/font-awesome fontawesome TTF)
require_for_viewer("${ICON_FONT_DIR}" fonts-font-awesome)

set(glad_dir ${CMAKE_CURRENT_BINARY_DIR}/glad)
if(NOT EXISTS ${glad_dir}/src/gl.c)
    execute_process(COMMAND ${GLAD} --quiet --reproducible --api gl:core=4.3 --extensions GL_KHR_debug --out-path ${glad_dir} c
        COMMAND_ERROR_IS_FATAL ANY)
endif()
add_library(glint_glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(glint_glad SYSTEM PUBLIC ${glad_dir}/include)

include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
glint_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp glint::viewer ${shaders}
    ${PROJECT_SOURCE_DIR}/assets/library/materials.glint.json
    ${ROBOTO_DIR}/Roboto-Regular.ttf ${ROBOTO_DIR}/Roboto-Medium.ttf ${ICON_FONT_DIR}/fontawesome-webfont.ttf)

file(GLOB sources CONFIGURE_DEPENDS actions/*.cpp gl/*.cpp model/*.cpp panels/*.cpp preview/*.cpp window/*.cpp)
glint_library(viewer
    SOURCES app.cpp background.cpp session.cpp ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
    LINKS glint_glad glint_task PkgConfig::imgui ${CMAKE_DL_LIBS})
target_include_directories(glint_viewer SYSTEM PUBLIC ${GLFW_INCLUDE_DIR})
# Since Dear ImGui 1.89.4 this must come before the first inclusion of imgui.h.
target_compile_definitions(glint_viewer PUBLIC IMGUI_DEFINE_MATH_OPERATORS)
