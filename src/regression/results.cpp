#include "regression/results.h"

#include <fmt/core.h>

#include "compare/words.h"

namespace glint {

void TestResult::take(Comparison judged) {
    outcome = judged.differ ? Outcome::Failed : Outcome::Passed;
    summary = "the images " + verdict(judged);
    for (const std::string& note : judged.notes) notes.push_back("note: " + note);
    comparison = std::move(judged);
}

std::vector<std::string> details(const TestResult& result) {
    std::vector<std::string> lines = result.comparison ? details(*result.comparison) : std::vector<std::string>();
    lines.insert(lines.end(), result.notes.begin(), result.notes.end());
    return lines;
}

std::vector<std::string> remarks(const SuiteResult& suite) {
    constexpr size_t kMostShown = 50;
    std::vector<std::string> lines = suite.notes;
    if (!suite.unused_references.empty())
        lines.push_back("no test uses " + listed(suite.unused_references, kMostShown));
    return lines;
}

std::string_view to_string(Outcome outcome) {
    constexpr std::string_view kNames[] = {"failed", "error", "updated", "passed"};
    return kNames[size_t(outcome)];
}

std::string tally(const SuiteResult& suite) {
    std::string text = fmt::format("{} passed, {} failed", suite.count(Outcome::Passed), suite.count(Outcome::Failed));
    if (const size_t errors = suite.count(Outcome::Error)) text += fmt::format(", {} could not be run", errors);
    if (const size_t updated = suite.count(Outcome::Updated)) text += fmt::format(", {} updated", updated);
    return text;
}

}  // namespace glint
