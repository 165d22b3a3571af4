glint_library(edit
    SOURCES changes.cpp data_folder.cpp draft.cpp floor.cpp lamps.cpp material_keys.cpp materials.cpp nodes.cpp pose.cpp
        posing.cpp product.cpp references.cpp save_scene.cpp studio.cpp surfaces.cpp surroundings.cpp
    LINKS glint_import)
