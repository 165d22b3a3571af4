glint_library(resume
    SOURCES checkpoint.cpp identity.cpp mended_scenes.cpp mends.cpp merge.cpp version_1.cpp
    LINKS glint_compile glint_layers ZLIB::ZLIB)
