#pragma once

#include "scene/scene.h"

namespace glint {

/// Turns (x, y, z) into (x, z, -y), without rounding: objects, lights, cameras and their animation. The sky turns only
/// if the file gave it an orientation, since every other sky has +Y up.
void stand_upright(Scene& scene);

/// Whether a model stands on the plane z = 0 and reaches to both sides of y = 0.
bool seems_z_up(const Scene& scene);

}  // namespace glint
