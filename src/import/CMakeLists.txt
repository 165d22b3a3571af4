glint_library(import
    SOURCES bitmap_cache.cpp context.cpp doubled_faces.cpp file_finder.cpp import.cpp limits.cpp lost_places.cpp
        material_needs.cpp mentioned_files.cpp mesh_cleanup.cpp model_files.cpp polygon_soup.cpp precise_affine.cpp
        tangents.cpp triangulate.cpp twin_polygons.cpp words.cpp wrong_content.cpp
    LINKS glint_image glint_settings TBB::tbb ZLIB::ZLIB)

# Each format's folder adds its sources to glint_import.
foreach(folder IN ITEMS obj ply gltf mitsuba scene_file)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()
