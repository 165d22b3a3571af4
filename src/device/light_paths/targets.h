// Fits a few balls to the rays along which light is wanted.
#pragma once

#include <span>
#include <vector>

#include "kernels/math/vector.h"

namespace glint {

struct WantedRay {
    Vec3 lit;
    Vec3 towards_light;  ///< A unit vector, or 0 for a point that light may reach from anywhere.
    float distance;      ///< To a lamp; infinite for a distant light.
    float weight;
};

struct Target {
    Vec3 center;
    float radius;
    float share;  ///< Of the rays' weight.
};

/// A ball may lie anywhere along its rays, so one that they all cross, such as a window, is found too.
std::vector<Target> fit_targets(std::span<const WantedRay> rays, uint32_t most);

}  // namespace glint
