// How far a scene's surfaces really reach. `scene_bounds` is quicker, but is too large around what is turned.
#pragma once

#include "scene/scene.h"

namespace glint {

/// Those that some triangle has.
std::vector<Vec3> used_vertices(const Mesh& mesh);

/// The largest dot product of `direction` with a point of a visible object; minus infinity if there is none.
float furthest_along(const Scene& scene, Vec3 direction);

/// The smallest box around the visible objects.
Bounds tight_bounds(const Scene& scene);
/// Around one object, which uses the scene's meshes.
Bounds tight_bounds(const Scene& scene, const Object& object);

}  // namespace glint
