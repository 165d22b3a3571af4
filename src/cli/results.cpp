#include "cli/results.h"

#include <fmt/core.h>

#include "cli/console.h"

namespace glint {

void add_report_options(Command& command, ReportFiles& files) {
    command.option("--report", "FILE", "Write one HTML page with a wipe, a heat map and zoom for each pair",
                   store(files.html));
    command.option("--junit", "FILE", "Write the results as JUnit XML", store(files.junit));
    command.option("--markdown", "FILE", "Write a summary for a pull request", store(files.markdown));
}

int withdrawing_reports_on_error(const ReportFiles& files, const std::string& name, const std::function<int()>& run) {
    files.withdraw(name, "it did not finish");
    try {
        return run();
    } catch (const std::exception& error) {
        files.withdraw(name, error.what());
        throw;
    }
}

void print_test_result(std::FILE* text, const TestResult& result, bool verbose) {
    fmt::print(text, "{:8}{}: {}\n", to_string(result.outcome), printable(result.name), printable(result.summary));
    for (const std::string& line : verbose || result.is_bad() ? details(result) : result.notes) {
        fmt::print(text, "{:10}{}\n", "", printable(line));
    }
    std::fflush(text);
}

void print_summary(std::FILE* text, const SuiteResult& results) {
    for (const std::string& line : remarks(results)) fmt::print(text, "note: {}\n", printable(line));
    fmt::print(text, "{}{}\n", tally(results), results.device.empty() ? "" : " on " + results.device);
}

int exit_status(const SuiteResult& results) {
    if (results.count(Outcome::Error) > 0) return kExitBadInput;
    return results.count(Outcome::Failed) > 0 ? kExitDifference : kExitSuccess;
}

}  // namespace glint
