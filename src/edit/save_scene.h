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
    std::vector<std::filesystem::path> stored_files;  ///< Those that it has put into the folder beside it.
    std::filesystem::path kept_original;  ///< A copy of the file that it replaced, if that had comments that it lacks.
};

/// Writes the scene's text, with its paths leading from the new place. What no file holds yet, such as meshes and
/// embedded images, goes into a folder beside it. Throws an InputError if it cannot write, and an earlier file of that
/// name then still opens as it did.
SavedScene save_scene(const Scene& scene, const std::filesystem::path& path);

}  // namespace glint
