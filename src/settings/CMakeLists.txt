glint_library(settings SOURCES option_codecs.cpp option_values.cpp options.cpp options_json.cpp LINKS glint_scene)
