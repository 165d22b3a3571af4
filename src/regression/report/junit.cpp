#include <fmt/core.h>

#include "regression/report/reports.h"

namespace glint {
namespace {

/// A name or a command's output must not pass for an attachment, which CI would fetch and publish.
std::string inert(std::string text) {
    for (size_t at = 0; (at = text.find("[[", at)) != std::string::npos;) text.insert(++at, " ");
    return escape_markup(text);
}

/// As Jenkins and GitLab read them from a test's output. GitLab shows only the first.
std::string attachments(const TestResult& test) {
    std::string lines;
    for (const std::filesystem::path& file : test.attachments) {
        const std::string name = file.lexically_normal();
        if (as_one_legal_line(name) != name || name.find("]]") != std::string::npos ||
            name.find("[[") != std::string::npos)
            continue;
        lines += fmt::format("\n[[ATTACHMENT|{}]]", escape_markup(name));
    }
    return lines.empty() ? "" : fmt::format("\n      <system-out>{}\n</system-out>", lines);
}

std::string test_case(const TestResult& test, const std::string& suite_name) {
    std::string text = inert(test.summary);
    for (const std::string& line : details(test)) text += "\n" + inert(line);
    const std::string body = test.is_bad() ? fmt::format(R"(<{0} type="{0}" message="{1}">{2}</{0}>{3})",
                                                         test.outcome == Outcome::Failed ? "failure" : "error",
                                                         inert(test.summary), text, attachments(test))
                                           : fmt::format("<system-out>{}</system-out>", text);
    return fmt::format("    <testcase name=\"{}\" classname=\"{}\" time=\"{:.3f}\">\n      {}\n    </testcase>\n",
                       escape_markup(test.name), suite_name, test.seconds, body);
}

}  // namespace

std::string junit_report(const SuiteResult& suite) {
    const std::string name = escape_markup(suite.name);
    std::string cases, output;
    double seconds = 0;
    for (const TestResult& test : suite.tests) {
        cases += test_case(test, name);
        seconds += test.seconds;
    }
    for (const std::string& remark : remarks(suite)) output += inert(remark) + "\n";
    if (!output.empty()) cases += fmt::format("    <system-out>{}</system-out>\n", output);
    const std::string totals =
        fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}" time="{:.3f}")", name, suite.tests.size(),
                    suite.count(Outcome::Failed), suite.count(Outcome::Error), seconds);
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
  <testsuite {0} skipped="0">
    <properties><property name="device" value="{1}"/></properties>
{2}  </testsuite>
</testsuites>
)",
                       totals, escape_markup(suite.device), cases);
}

}  // namespace glint
