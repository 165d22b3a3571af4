// Runs one test of a suite, given a way to render it.
#pragma once

#include <algorithm>
#include <functional>

#include "regression/suite.h"
#include "task/task.h"

namespace glint {

inline constexpr int kReferenceVersion = 1;

/// In the order in which a report lists them.
enum class Outcome { Failed, Error, Updated, Passed };

enum class Update {
    Nothing,
    Changed,  ///< References that are missing, unreadable, failed, or of another sample count.
    All,
};

struct TestResult {
    std::string name;
    std::filesystem::path scene, reference;
    Outcome outcome = Outcome::Error;
    std::string summary;
    std::vector<std::string> notes;
    std::optional<Comparison> comparison;  ///< Without its per-pixel maps.
    std::string pictures;                  ///< Packed by `pack_pictures`, if a report is wanted.
    double seconds = 0;
};

struct SuiteResult {
    std::string name, device;
    double false_alarm_rate = 0;
    std::vector<TestResult> tests;

    size_t count(Outcome outcome) const { return std::ranges::count(tests, outcome, &TestResult::outcome); }
};

struct TestRender {
    Image image;
    ImageEncoding encoding;
    std::vector<std::string> warnings;
};

struct RunSettings {
    std::filesystem::path suite;
    Update update = Update::Nothing;
    bool keeps_pictures = false;
    std::optional<std::filesystem::path> failures_folder;  ///< Gets the render and heat map of each failed test.
    /// Writes nothing: the task's output is the reference, which tells the format that the image is for.
    std::function<TestRender(const RenderTask&)> render;
};

/// What is kept of a failed test.
struct FailureFiles {
    std::filesystem::path render, heat_map;
};

FailureFiles failure_files(const SuiteTest& test, const std::filesystem::path& folder);

/// An InputError becomes the test's outcome; a DeviceError is thrown on.
TestResult run_test(const SuiteTest& test, const RunSettings& settings);

}  // namespace glint
