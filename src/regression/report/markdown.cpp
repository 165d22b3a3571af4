#include <fmt/format.h>

#include "regression/report/reports.h"

namespace glint {
namespace {

constexpr size_t kMostBytes = 60'000;  // GitHub takes 65,536 characters in a comment.
constexpr size_t kMostLineBytes = 1000, kMostLines = 30;

/// Users' text goes only into these, where no link, mention or tag is live.
std::string code_block(std::vector<std::string> lines) {
    if (lines.size() > kMostLines) lines.erase(lines.begin() + kMostLines / 2, lines.end() - kMostLines / 2);
    std::string text;
    for (const std::string& line : lines) {
        text += as_one_legal_line(line.substr(0, kMostLineBytes)) + (line.size() > kMostLineBytes ? "...\n" : "\n");
    }
    size_t longest = 2, run = 0;
    for (const char c : text) longest = std::max(longest, run = c == '`' ? run + 1 : 0);
    return fmt::format("\n{0}text\n{1}{0}\n", std::string(longest + 1, '`'), text);
}

std::string entry(const TestResult& test) {
    std::vector<std::string> lines{fmt::format("{}: {}", test.name, test.summary)};
    for (const std::string& line : test.is_bad() ? details(test) : std::vector<std::string>())
        lines.push_back("  " + line);
    return code_block(std::move(lines));
}

}  // namespace

std::string markdown_report(const SuiteResult& suite) {
    std::vector<std::string> about = remarks(suite);
    about.insert(about.begin(), suite.name + (suite.device.empty() ? "" : " on " + suite.device));
    std::string text = fmt::format("### Image tests: {}\n{}", tally(suite), code_block(std::move(about)));
    size_t left_out = 0;
    for (const auto& [outcome, heading] :
         {std::pair{Outcome::Failed, "Failed"}, {Outcome::Error, "Could not be run"}, {Outcome::Updated, "Updated"}}) {
        if (suite.count(outcome) > 0 && left_out == 0) text += fmt::format("\n#### {}\n", heading);
        for (const TestResult& test : suite.tests) {
            if (test.outcome != outcome) continue;
            const std::string block = left_out == 0 ? entry(test) : "";
            left_out += left_out > 0 || text.size() + block.size() > kMostBytes ? 1 : 0;
            if (left_out == 0) text += block;
        }
    }
    return left_out == 0 ? text : fmt::format("{}\nThere is no room here for {} more.\n", text, left_out);
}

}  // namespace glint
