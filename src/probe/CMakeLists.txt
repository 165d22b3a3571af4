glint_library(probe SOURCES piece.cpp probe.cpp triangle_pairs.cpp LINKS glint_compile)
