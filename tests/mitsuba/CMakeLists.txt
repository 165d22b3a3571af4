glint_test(mitsuba SOURCES import_test.cpp reference_test.cpp LINKS glint_import glint_task glint_regression glint_cuda)
