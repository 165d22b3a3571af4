#pragma once

#include <filesystem>

#include "settings/options.h"

namespace glint::viewer {

/// Prints how far the picture is from the converged one during a steady orbit, with and without reprojection, at equal
/// time for each picture. No file means the built-in scene. It opens a window, for its GL context.
void measure_orbit(const std::filesystem::path& file, const RenderOptions& options);

}  // namespace glint::viewer
