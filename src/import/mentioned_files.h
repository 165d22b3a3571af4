#pragma once

#include <filesystem>
#include <vector>

namespace glint {

/// For a scene that cannot be imported: the existing files that its text seems to name, and those that they name.
std::vector<std::filesystem::path> mentioned_files(const std::filesystem::path& scene);

}  // namespace glint
