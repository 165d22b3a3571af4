#pragma once

#include "scene/scene.h"

namespace glint {

/// Where a file would be taken for one of `Scene::lost_files`, if it appeared.
std::vector<std::filesystem::path> lost_places(const Scene& scene);

}  // namespace glint
