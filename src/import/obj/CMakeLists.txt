find_package(tinyobjloader REQUIRED)
target_sources(glint_import PRIVATE
    blender_mtl.cpp mtl_library.cpp mtl_materials.cpp mtl_textures.cpp obj.cpp obj_parser.cpp statements.cpp)
target_link_libraries(glint_import PRIVATE tinyobjloader::tinyobjloader)
