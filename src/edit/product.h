// What a shot is of, as against its lights, backdrop and floor.
#pragma once

#include "scene/scene.h"
#include "scene/tree.h"

namespace glint {

inline constexpr std::string_view kStageGround = "stage ground";

/// The visible objects, but for area lights, backdrops, shadow catchers, and flat shapes that the scene file has added.
/// If that leaves none, all visible ones.
std::vector<uint32_t> product_objects(const Scene& scene);
/// The fewest nodes that hold those objects and nothing else that the scene file has added.
std::vector<uint32_t> product_nodes(const Scene& scene);

/// A scene of these objects alone, to measure them.
Scene only_objects(const Scene& scene, std::span<const uint32_t> objects);

}  // namespace glint
