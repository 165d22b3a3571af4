glint_library(compare
    SOURCES block_sums.cpp channels.cpp comparison.cpp findings.cpp flip.cpp heat_map.cpp independence.cpp
        layer_noise.cpp layer_values.cpp metrics.cpp noise_test.cpp pixel_errors.cpp plain_test.cpp rare_paths.cpp
        relabelling.cpp render_stack.cpp seeds_test.cpp seed_sums.cpp subject.cpp words.cpp
    LINKS glint_image)
# Vectorises the filters and the sums.
set_source_files_properties(flip.cpp relabelling.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
