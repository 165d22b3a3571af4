glint_test(mitsuba SOURCES daylight_test.cpp import_test.cpp reference_test.cpp LINKS glint_import glint_task glint_compare glint_cuda)
