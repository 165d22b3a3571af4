// What `diff` and `test` have in common: their reports, and how they tell of many results.
#pragma once

#include <cstdio>

#include "cli/command.h"
#include "regression/report/report_files.h"

namespace glint {

void add_report_options(Command& command, ReportFiles& files);

/// Runs the command. If that throws, the reports of an earlier run do not stay.
int withdrawing_reports_on_error(const ReportFiles& files, const std::string& name, const std::function<int()>& run);

/// With `verbose`, a test that passed has its details too.
void print_test_result(std::FILE* text, const TestResult& result, bool verbose);
void print_summary(std::FILE* text, const SuiteResult& results);

int exit_status(const SuiteResult& results);

}  // namespace glint
