#pragma once

#include <functional>
#include <span>

#include "kernels/geometry/ray.h"
#include "kernels/scene_view.h"

namespace glint {

/// Finds the closest hits in a scene that is in host memory.
using TraceRays = std::function<void(const SceneView& scene, std::span<const Ray> rays, Hit* hits)>;

}  // namespace glint
