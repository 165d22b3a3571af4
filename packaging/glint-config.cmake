include(${CMAKE_CURRENT_LIST_DIR}/glint-targets.cmake)
