// What came of a suite's tests, or of the pairs of images in two folders.
#pragma once

#include <algorithm>

#include "compare/comparison.h"

namespace glint {

/// In the order in which a report lists them.
enum class Outcome { Failed, Error, Updated, Passed };

struct TestResult {
    std::string name;
    std::filesystem::path scene, reference;
    Outcome outcome = Outcome::Error;
    std::string summary;
    std::vector<std::string> notes;
    std::optional<Comparison> comparison;            ///< Without its per-pixel maps.
    std::string pictures;                            ///< Packed by `pack_pictures`, if a report is wanted.
    std::vector<std::filesystem::path> attachments;  ///< Image files, the most telling first.
    double seconds = 0;

    bool is_bad() const { return outcome <= Outcome::Error; }
    /// Sets the outcome, the summary and the notes.
    void take(Comparison judged);
};

struct SuiteResult {
    std::string name, device;
    double false_alarm_rate = 0;
    std::vector<TestResult> tests;
    std::vector<std::string> unused_references;
    std::vector<std::string> notes;

    size_t count(Outcome outcome) const { return std::ranges::count(tests, outcome, &TestResult::outcome); }
};

/// The comparison's details, and the test's notes.
std::vector<std::string> details(const TestResult& result);
/// What there is to say beside the tests.
std::vector<std::string> remarks(const SuiteResult& suite);

/// "passed", "failed", "error" or "updated".
std::string_view to_string(Outcome outcome);

/// Such as "11 passed, 1 failed".
std::string tally(const SuiteResult& suite);

}  // namespace glint
