# The report's style and script are compiled in, so that a report is one file.
foreach(kind IN ITEMS css js)
    file(READ report.${kind} report_${kind})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.${kind})
endforeach()
configure_file(report_assets.h.in generated/regression/report_assets.h @ONLY)

glint_library(regression
    SOURCES block_sums.cpp comparison.cpp describe.cpp flip.cpp heat_map.cpp html_report.cpp json_report.cpp junit.cpp
        markup.cpp metrics.cpp noise_test.cpp suite.cpp suite_files.cpp suite_run.cpp
    LINKS glint_image glint_task)
target_link_libraries(glint_regression PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_include_directories(glint_regression PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_source_files_properties(flip.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)  # Vectorises the filters.
