#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.h"

namespace glint {

/// Scene files are recognised by ".json"; this is the customary ending.
inline constexpr std::string_view kSceneFileSuffix = ".glint.json";

struct SavedScene {
    std::string text;
    std::vector<std::filesystem::path> stored_files;  ///< Those in the folder beside it that it refers to.
};

/// Writes a scene file, with relative paths, that imports to an equal scene, posed as it is now. What no file holds
/// yet, such as meshes and embedded images, goes into a folder beside it. Throws an InputError if it cannot write,
/// and an earlier file of that name then still opens as it did.
SavedScene save_scene(const Scene& scene, const std::filesystem::path& path);

}  // namespace glint
