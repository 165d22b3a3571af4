glint_library(task SOURCES sequence.cpp LINKS glint_staging)
