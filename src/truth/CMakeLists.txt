glint_library(truth SOURCES annotations.cpp calibration.cpp flow.cpp instances.cpp occlusion.cpp truth.cpp
    LINKS glint_compile glint_import glint_layers)
