target_sources(glint_import PRIVATE
    comments.cpp data_folder.cpp field_tables.cpp fields.cpp json_text.cpp material_reader.cpp material_writer.cpp
    model_reader.cpp object_reader.cpp placement.cpp save_scene.cpp scene_file.cpp shapes.cpp stored_mesh.cpp
    transforms.cpp unmatched_changes.cpp unresolved.cpp)
