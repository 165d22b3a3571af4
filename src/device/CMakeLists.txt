glint_library(device SOURCES learner.cpp LINKS glint_compile)

add_subdirectory(cpu)
add_subdirectory(cuda)
