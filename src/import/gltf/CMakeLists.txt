find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)

target_sources(glint_import PRIVATE
    accessor.cpp animation.cpp budget.cpp cameras_and_lights.cpp deformation.cpp document.cpp draco.cpp gltf.cpp
    materials.cpp meshopt.cpp model_check.cpp nodes.cpp primitive.cpp rig.cpp schema.cpp textures.cpp tinygltf.cpp
    uri.cpp)
target_include_directories(glint_import SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
set_source_files_properties(document.cpp tinygltf.cpp TARGET_DIRECTORY glint_import PROPERTIES
    COMPILE_DEFINITIONS "TINYGLTF_NO_FS;TINYGLTF_NO_INCLUDE_JSON;TINYGLTF_NO_STB_IMAGE;TINYGLTF_NO_STB_IMAGE_WRITE")
# Debian's libdraco exports a tinygltf of another version, which the linker would otherwise take for ours.
target_compile_definitions(glint_import PRIVATE tinygltf=glint_tinygltf)
target_link_libraries(glint_import PRIVATE draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
