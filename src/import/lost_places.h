#pragma once

#include "scene/scene.h"

namespace glint {

/// Where an importer tries a reference: as it is written, without its leading folders, and in the texture folders.
void add_places(std::set<std::filesystem::path>& places, std::string reference, const std::filesystem::path& folder);

/// Where a file would be taken for one of `Scene::lost_files`, if it appeared.
std::vector<std::filesystem::path> lost_places(const Scene& scene);

}  // namespace glint
