#pragma once

#include <vector>

#include "kernels/math/bounds.h"

namespace glint {

/// What tells whether a camera sees a shell (kernels/geometry/shells.h) from outside.
struct Shell {
    Bounds bounds;
    bool watertight = false;
    std::vector<Vec3> points;  ///< Spread evenly over it.
};

}  // namespace glint
