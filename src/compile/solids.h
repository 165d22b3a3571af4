#pragma once

#include <map>
#include <memory>
#include <vector>

#include "scene/scene.h"

namespace glint {

/// Finds the materials that have an inside, which a path that enters them will leave again.
class SolidFinder {
public:
    /// For each material: 1 if it is a candidate whose objects are all closed and face outwards, -1 if inwards, else 0.
    std::vector<int> closures(const Scene& scene, std::vector<bool> candidates);

private:
    /// 1 if the mesh is closed and faces outwards, -1 if inwards, else 0.
    std::map<std::shared_ptr<const Mesh>, int> closures_;
};

}  // namespace glint
