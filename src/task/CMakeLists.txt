glint_library(task
    SOURCES image_output.cpp progress_record.cpp scene_files.cpp sequence.cpp sequence_writer.cpp task.cpp
    LINKS glint_staging)
target_link_libraries(glint_task PRIVATE ZLIB::ZLIB)
