glint_test(regression SOURCES running_test.cpp suite_test.cpp LINKS glint_regression)

glint_python_test(regression-commands commands_test.py Commands)
glint_python_test(regression-browser commands_test.py Report)
set_tests_properties(regression-commands regression-browser PROPERTIES ENVIRONMENT GLINT=$<TARGET_FILE:glint> TIMEOUT 300)
set_tests_properties(regression-browser PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped")
