// A suite file: the scenes to render, with their options and references.
#pragma once

#include "regression/comparison.h"
#include "settings/options.h"

namespace glint {

inline constexpr int kSuiteVersion = 1;
inline constexpr size_t kMaxSuiteTests = 100'000;

struct SuiteTest {
    std::string name;
    std::filesystem::path scene, reference;
    /// Several tests may share a reference, to show that they give one picture. Only the first ever rewrites it.
    bool owns_reference = true;
    RenderOptions options;
    CompareSettings compare;  ///< With this test's share of the suite's false-alarm rate.
};

struct Suite {
    std::filesystem::path path;
    double false_alarm_rate = 0.01;  ///< The chance that noise fails any test at all.
    std::vector<SuiteTest> tests;
};

/// Throws an InputError that names the line.
Suite read_suite(const std::filesystem::path& path);

/// Whether the name contains the pattern or, if that has a *, ? or [, matches it whole as in a shell.
bool matches_filter(const std::string& name, const std::string& pattern);

/// The name with whatever could not stand in a file's name replaced.
std::string file_stem(std::string name);

}  // namespace glint
