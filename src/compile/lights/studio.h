#pragma once

#include "kernels/math/vector.h"

namespace glint {

/// A grey room with a key, a fill and a rim light, placed for the default three-quarter view.
Vec3 studio_radiance(Vec3 direction);

}  // namespace glint
