// What is kept of a failed test.
#pragma once

#include "regression/suite.h"

namespace glint {

struct FailureFiles {
    std::filesystem::path overview, heat_map, render;

    FailureFiles(const SuiteTest& test, const std::filesystem::path& folder);

    std::vector<std::filesystem::path> all() const { return {overview, heat_map, render}; }
};

/// The pictures in a row, enlarged if they are small. It is linear, to be written with `ToneMap::Srgb`.
/// Those that are not of integer formats are shown as `display` says.
Image side_by_side(std::span<const Image* const> pictures, const Display& display);

}  // namespace glint
