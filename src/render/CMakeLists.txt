# Whatever links this also links one of the libraries that stand at the CUDA seam.
glint_library(render
    SOURCES adaptive.cpp device_team.cpp devices.cpp memory_check.cpp progressive.cpp renderer.cpp stats.cpp
    LINKS glint_compile glint_cpu glint_opencl glint_resume glint_truth)
