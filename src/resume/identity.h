#pragma once

#include "settings/options.h"

namespace glint {

uint32_t checksum(std::string_view bytes);

/// Differs if the contents of any of the scene's files do.
std::string scene_fingerprint(const Scene& scene);

/// Lines of "name: value" for all that decides what a pixel's samples are and which of their sums are kept. The scene
/// counts by its files' contents, not their paths. Samples may be added together only if no line differs.
/// Users' files hold it: values are words and numbers, never an enumerator's or a channel's position. An absent line
/// equals an empty one, so a new line must be empty for every render that could be asked for before it existed.
std::string render_identity(const Scene& scene, const FrameParams& frame, const RenderOptions& options);

inline constexpr std::string_view kLayersLine = "layers (--aov, --denoise)";
/// Starts a value that was computed in single precision about the world's origin. It equals an exact value that
/// differs by no more than such rounding.
inline constexpr std::string_view kApproximate = "about ";

/// The line of `--define`, with each absolute path cut to "/NAME". Parts get passed on.
std::string without_defined_folders(std::string_view line);

struct IdentityLine {
    std::string_view name, value;
};

std::vector<IdentityLine> identity_lines(std::string_view identity);
/// Empty if there is no such line.
std::string_view identity_value(std::span<const IdentityLine> lines, std::string_view name);
bool is_approximate(std::string_view identity);

/// As an excused line: the scene's files may differ, but not its count of triangles.
inline constexpr std::string_view kSceneFiles = "scene files";

/// The names of the lines that differ, such as "camera, seed", but for those that are excused.
std::string identity_differences(std::string_view a, std::string_view b,
                                 const std::set<std::string_view>& excused = {});

}  // namespace glint
