// The desktop viewer, as the command line sees it.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "settings/options.h"

namespace glint::viewer {

struct ViewerOptions {
    std::filesystem::path scene;  ///< Empty for the built-in one.
    RenderOptions render;
    std::optional<ImageSize> window;
    /// Draws this many without idling, from the first that shows the scene, and leaves.
    std::optional<uint32_t> frames;
    std::filesystem::path screenshot;
    /// Receives the notes, warnings and errors that the window shows.
    std::function<void(const std::string&)> print = [](const std::string&) {};
};

/// Returns when the window is closed. Errors are shown in the window, except that with `frames` the first is thrown
/// at the end. Throws a DeviceError if there can be no window.
void run(const ViewerOptions& options);

}  // namespace glint::viewer
