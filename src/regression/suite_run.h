// Runs one test of a suite, given a way to render it.
#pragma once

#include <functional>

#include "regression/results.h"
#include "regression/test_render.h"

namespace glint {

enum class Update {
    Nothing,
    Changed,  ///< References that are missing, unreadable, failed, or of another count of samples or seeds.
    All,
};

struct RunSettings {
    std::filesystem::path suite;
    Update update = Update::Nothing;
    bool keeps_pictures = false;
    std::optional<std::filesystem::path> failures_folder;
    /// Makes one image of the test, with these options in place of its own.
    std::function<TestRender(const SuiteTest&, const RenderOptions&)> render;
    std::optional<uint32_t> seed;  ///< In place of each test's own.
};

/// An InputError becomes the test's outcome; a DeviceError and Interrupted are thrown on.
TestResult run_test(const SuiteTest& test, const RunSettings& settings);

}  // namespace glint
