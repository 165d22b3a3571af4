#include "regression/report/report_files.h"

#include <fstream>

#include "base/destination.h"
#include "base/files.h"
#include "regression/report/reports.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

struct Report {
    fs::path path;
    const char* purpose;
    std::string (*text)(const SuiteResult&);
    std::string_view start;
};

std::vector<Report> wanted(const ReportFiles& files) {
    std::vector<Report> reports;
    if (files.junit) {
        reports.push_back({*files.junit, "the JUnit report", junit_report,
                           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name="});
    }
    if (files.html)
        reports.push_back({*files.html, "the HTML report", html_report,
                           "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset"});
    if (files.markdown)
        reports.push_back({*files.markdown, "the Markdown summary", markdown_report, "### Image tests: "});
    return reports;
}

bool is_earlier(const Report& report) {
    if (is_stream(report.path)) return false;
    std::string start(report.start.size(), '\0');
    std::ifstream(report.path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == report.start;
}

}  // namespace

TestResult unfinished(std::string reason) { return {.name = "the run", .summary = std::move(reason)}; }

bool ReportFiles::plan(FilePlan& plan) const {
    bool replaces = false;
    for (const Report& report : wanted(*this)) replaces |= plan.write(report.path, report.purpose);
    return replaces;
}

void ReportFiles::begin(const std::string& name) const {
    for (const Report& report : wanted(*this)) check_writable(report.path);
    for (const Report& report : wanted(*this)) {
        if (!is_stream(report.path))
            replace_file(report.path, report.text({.name = name, .tests = {unfinished("it did not finish")}}));
    }
}

void ReportFiles::write(const SuiteResult& results) const {
    for (const Report& report : wanted(*this)) replace_file(report.path, report.text(results));
}

void ReportFiles::withdraw(const std::string& name, const std::string& reason) const {
    for (const Report& report : wanted(*this)) {
        try {
            if (is_earlier(report))
                replace_file(report.path, report.text({.name = name, .tests = {unfinished(reason)}}));
        } catch (const InputError&) {
            continue;  // The first error is the one to tell.
        }
    }
}

}  // namespace glint
