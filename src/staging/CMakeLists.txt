glint_library(staging SOURCES framing.cpp import_cache.cpp load.cpp shots.cpp LINKS glint_import glint_render)
