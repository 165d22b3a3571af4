#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "viewer/pixels.h"
#include "viewer/preview/display_options.h"

namespace glint::viewer {

enum class Guides { None, Thirds, Golden, Centre, SafeAreas };

/// What the viewer remembers between runs. Lengths are in pixels at a scale of 1.
struct Preferences {
    static constexpr size_t kMostRecentFiles = 10;

    Size window{1440, 900};
    float left_width = 250, right_width = 330;
    float timing_share = 0.45F;  ///< Of the left column's height, for the library or the timing.
    float zoom = 1;
    float frame_target_ms = 33;
    Denoising denoiser = Denoising::Preview;
    bool auto_exposure = false, dither = true;
    bool show_panels = true, show_overlays = true, inspector = false;
    bool show_timing = false, reproject = true, snapping = false;
    Guides guides = Guides::None;
    bool reload_on_change = true;
    bool low_priority = true;  ///< Rendering and loading yield the CPU to the interface and to other programs.
    std::vector<std::filesystem::path> recent_files;

    void remember(const std::filesystem::path& file);
    bool operator==(const Preferences&) const = default;
};

/// In $XDG_CONFIG_HOME, or else in ~/.config. Empty if there is neither.
std::filesystem::path preferences_path();

/// Gives the defaults if there is no such file. Throws an InputError for a damaged or newer one.
Preferences read_preferences(const std::filesystem::path& path);
void write_preferences(const std::filesystem::path& path, const Preferences& preferences);

}  // namespace glint::viewer
