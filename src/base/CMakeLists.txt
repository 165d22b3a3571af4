glint_library(base
    SOURCES diagnostics.cpp files.cpp free_memory.cpp json.cpp shared_library.cpp text.cpp
    LINKS fmt::fmt nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
