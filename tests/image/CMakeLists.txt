glint_test(image
    SOURCES decode_test.cpp encode_test.cpp exr_test.cpp jpeg_test.cpp tga_test.cpp tiff_test.cpp
    LINKS glint_image PkgConfig::openexr PkgConfig::tiff)
if(NOT GLINT_SANITIZE)
    target_sources(image-tests PRIVATE memory_test.cpp)
endif()
