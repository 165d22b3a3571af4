glint_library(staging
    SOURCES best_side.cpp camera_choice.cpp first_picture.cpp framing.cpp import_cache.cpp load.cpp named_nodes.cpp
        pilot.cpp shots.cpp stage.cpp upright.cpp
    LINKS glint_edit glint_render)
