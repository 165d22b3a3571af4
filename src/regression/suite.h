// A suite file: the scenes to render, with their options and references.
#pragma once

#include "compare/comparison.h"
#include "settings/options.h"

namespace glint {

inline constexpr int kSuiteVersion = 2;
inline constexpr size_t kMaxSuiteTests = 100'000;

/// Another renderer.
struct TestCommand {
    std::vector<std::string> words;  ///< With placeholders such as {seed}.
    std::string format = "exr";      ///< The extension of {output}.
    double timeout = 3600;           ///< Seconds for each render.
};

struct SuiteTest {
    std::string name;
    std::filesystem::path scene, reference;  ///< A command may have no scene.
    /// Several tests may share a reference, to show that they give one picture. Only the first ever rewrites it, and
    /// the others have its name here.
    std::string reference_owner;
    RenderOptions options;
    std::string view;
    size_t shot = 0;  ///< Of `options.turntable`.
    TestCommand command;
    size_t seeds = 1;         ///< How many independent renders are stacked.
    CompareSettings compare;  ///< With this test's share of the suite's false-alarm rate.
    std::string problem;      ///< Why it cannot be run, though the others can.

    bool owns_reference() const { return reference_owner.empty(); }
    bool has_command() const { return !command.words.empty(); }
};

struct Suite {
    std::filesystem::path path, references;
    double false_alarm_rate = 0.01;  ///< The chance that noise fails any test at all.
    std::vector<SuiteTest> tests;
};

/// Throws an InputError that names the line.
Suite read_suite(const std::filesystem::path& path);

/// The name with whatever could not stand in a file's name replaced.
std::string file_stem(std::string name);

}  // namespace glint
