glint_library(base
    SOURCES diagnostics.cpp files.cpp json.cpp shared_library.cpp text.cpp
    LINKS fmt::fmt nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
