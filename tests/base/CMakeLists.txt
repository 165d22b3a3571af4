glint_test(base SOURCES file_plan_test.cpp files_test.cpp LINKS glint_base)
