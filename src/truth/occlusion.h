#pragma once

#include <vector>

#include "kernels/scene_view.h"
#include "truth/centres.h"
#include "truth/instances.h"

namespace glint {

/// For each instance, the pixels that would show it if nothing else were there, and that show another.
std::vector<uint32_t> hidden_pixels(const Centres& centres, SceneView scene, const Instances& instances);

}  // namespace glint
